import pytest

from support import make_model


@pytest.fixture(scope="session")
def models(tmp_path_factory, synthesised, small_whisper):
    """Folders by converter."""
    settings = {
        "corpus": {"format": "folders", "path": str(synthesised), "relabel": {"weary": "=1+1"}},
        "features": {"model": str(small_whisper)},
        "targets": 2,
    }
    return {
        name: make_model(tmp_path_factory.mktemp(name), converters=[name], **settings)
        for name in ("warp", "world")
    }
