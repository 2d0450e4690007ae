import shutil

import pytest

import miniatures
from voicevote import config, listing


@pytest.fixture(scope="module")
def _made(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("miniature")
    return folder, getattr(miniatures, request.module.FORMAT.replace("-", "_"))(folder)


@pytest.fixture
def root(_made, tmp_path):
    """The miniature of the module's `FORMAT`. Free to edit."""
    folder, path = _made
    return shutil.copytree(folder, tmp_path / "copy") / path.relative_to(folder)


@pytest.fixture
def listed(request, root):
    def listed(path=root, **settings):
        corpus = {"format": request.module.FORMAT, "path": str(path), **settings}
        return listing.read(config.resolve({"corpus": corpus})["corpus"], None, {}, 0)

    return listed


@pytest.fixture
def edit(root):
    def edit(name, old, new):
        text = (root / name).read_text(encoding="utf-8")
        assert old in text
        (root / name).write_text(text.replace(old, new, 1), encoding="utf-8")

    return edit
