#!/usr/bin/env bash
# Start a Slurm of one node with a fake GPU, run a command beside it, and stop it again:
#
#     tests/platforms/cluster.sh snakemake --profile slurm
#
# It needs root, and Debian's munge, slurmctld, slurmd, slurm-client and iproute2. With ACCOUNTING=1
# it also starts slurmdbd on mariadb-server. All of it lives in namespaces of its own, so it has no
# network but loopback, leaves /etc/slurm alone, and ends with the command.
set -euo pipefail

if [ -z "${CLUSTER:-}" ]; then
    CLUSTER=$(mktemp -d)
    trap 'rm -rf "$CLUSTER"' EXIT
    export CLUSTER
    unshare --net --mount --uts --pid --fork --kill-child --mount-proc "$0" "$@"
    exit
fi

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, Slurm's lookups fail
mkdir "$CLUSTER"/{etc,state,spool}
chmod 755 "$CLUSTER"
mount --bind "$CLUSTER/etc" /etc/slurm # the plugin hides SLURM_CONF from srun

mknod "$CLUSTER/gpu0" c 1 3
echo "Name=gpu Type=fake File=$CLUSTER/gpu0" >/etc/slurm/gres.conf
# A job that is given a GPU and cannot use it fails, so it is not told of the fake one.
printf '#!/bin/sh\nprintf "unset %%s\\n" CUDA_VISIBLE_DEVICES SLURM_JOB_GPUS SLURM_STEP_GPUS\n' \
    >"$CLUSTER/prolog"
chmod +x "$CLUSTER/prolog"

cat >/etc/slurm/slurm.conf <<END
ClusterName=toy
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$CLUSTER/munge
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/spool
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
TaskProlog=$CLUSTER/prolog
MinJobAge=3600
GresTypes=gpu
NodeName=localhost CPUs=8 RealMemory=32000 Gres=gpu:fake:1
PartitionName=cpu Nodes=ALL Default=YES
PartitionName=gpu Nodes=ALL
END

eventually() {
    for _ in $(seq 60); do
        "$@" &>/dev/null && return
        sleep 0.5
    done
    tail "$CLUSTER"/*.log >&2
    return 1
}

mungekey --create --keyfile "$CLUSTER/key"
munged --force --key-file "$CLUSTER/key" --socket "$CLUSTER/munge" --seed-file "$CLUSTER/seed" \
    --pid-file "$CLUSTER/munge.pid" --log-file "$CLUSTER/munge.log"

if [ -n "${ACCOUNTING:-}" ]; then
    database=(--no-defaults --user=root --datadir="$CLUSTER/database")
    mariadb-install-db "${database[@]}" &>"$CLUSTER/mariadb.log"
    mariadbd "${database[@]}" --skip-grant-tables --socket="$CLUSTER/sql" &>>"$CLUSTER/mariadb.log" &
    eventually mariadb-admin --socket="$CLUSTER/sql" ping
    printf '%s\n' DbdHost=localhost SlurmUser=root "AuthInfo=socket=$CLUSTER/munge" \
        StorageType=accounting_storage/mysql StorageHost=127.0.0.1 StorageUser=root \
        "PidFile=$CLUSTER/slurmdbd.pid" "LogFile=$CLUSTER/slurmdbd.log" >/etc/slurm/slurmdbd.conf
    chmod 600 /etc/slurm/slurmdbd.conf
    printf '%s\n' AccountingStorageType=accounting_storage/slurmdbd \
        "AccountingStoragePass=$CLUSTER/munge" >>/etc/slurm/slurm.conf
    slurmdbd
    eventually sacctmgr list cluster
fi

slurmctld -L "$CLUSTER/slurmctld.log"
slurmd -L "$CLUSTER/slurmd.log"
eventually sh -c 'sinfo --noheader --format=%t | grep -qx idle'
"$@"
