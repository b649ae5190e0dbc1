import hashlib
import json

import numpy as np
import pytest

from rollsim.errors import InputError
from rollsim.system import sealed


def test_every_changed_or_missing_byte_shows():
    whole = sealed.seal(b"dice", "name")
    assert whole == b"dice" + hashlib.sha256(b"namedice").digest()
    assert sealed.unseal(whole, "name") == b"dice"
    for place in range(len(whole)):
        for damaged in whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]:
            with pytest.raises(ValueError, match="checksum"):
                sealed.unseal(damaged, "name")
    with pytest.raises(ValueError, match="checksum"):
        sealed.unseal(whole, "another name")


@pytest.mark.parametrize("change", [{"games": 4}, {"more": 1}, {"checksum": 5}, {"checksum": ""}])
def test_sealed_json_shows_an_edit(tmp_path, change):
    path, data = tmp_path / "a.json", {"format_version": 1, "games": 3}
    path.write_bytes(sealed.seal_json(data))
    assert sealed.read_stored_json(path) == data
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(sealed.DamagedError):
        sealed.read_stored_json(path)


def test_only_a_whole_number_is_a_format_version():
    with pytest.raises(InputError, match="a file: format version 2 is newer"):
        sealed.check_format(2, "a file")
    for absurd in float("inf"), float("nan"), None, [1]:
        with pytest.raises(ValueError, match="whole number"):
            sealed.check_format(absurd, "a file")


def test_arrays_are_packed_as_numpy_2_0_allows(monkeypatch):
    savez = np.savez

    def every_keyword_is_an_array(file, **arrays):
        savez(file, **{f"{name}.": array for name, array in arrays.items()})

    monkeypatch.setattr(np, "savez", every_keyword_is_an_array)
    arrays = sealed.unpack_arrays(sealed.pack_arrays({"sums": np.arange(3)}))
    assert {name: list(array) for name, array in arrays.items()} == {"sums.": [0, 1, 2]}
