import pytest
from helpers import DECODERS, tiny

from mile_nb import train


@pytest.fixture(scope="session")
def teachers(few, tmp_path_factory):
    """For each kind of decoder, the folder of a briefly trained model."""
    folders = {decoder: tmp_path_factory.mktemp(decoder) for decoder in DECODERS}
    for decoder, folder in folders.items():
        train(tiny("gru", decoder), folder, data=few, progress=False)
    return folders
