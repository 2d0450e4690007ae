import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(str(workflow.current_basedir)).parent))

from voicevote import jobs
from voicevote.converters import CONVERTERS
from voicevote.errors import InputError
from voicevote.plan import Plan

STARTED = time.time()
RESULTS = workflow.pathvars.apply("<results>")
ENVIRONMENT = "../../envs/voicevote.yaml"

try:
    plan = Plan(config, RESULTS)
except InputError as error:
    raise WorkflowError(str(error)) from None


pathvars:
    experiment=f"<results>/{plan.name}",
    store="<results>/_store",


wildcard_constraints:
    converter="|".join(CONVERTERS),
    digest="[0-9a-f]{16}",
    section="[a-z]+",
