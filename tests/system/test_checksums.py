import hashlib
import json

import numpy as np
import pytest

from rollsim.errors import InputError
from rollsim.system import checksums


def test_every_changed_or_missing_byte_shows():
    whole = checksums.checksummed(b"dice", "name")
    assert whole == b"dice" + hashlib.sha256(b"namedice").digest()
    assert checksums.verified(whole, "name") == b"dice"
    for place in range(len(whole)):
        for damaged in whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]:
            with pytest.raises(ValueError, match="checksum"):
                checksums.verified(damaged, "name")
    with pytest.raises(ValueError, match="checksum"):
        checksums.verified(whole, "another name")


@pytest.mark.parametrize("change", [{"games": 4}, {"more": 1}, {"checksum": 5}, {"checksum": ""}])
def test_checksummed_json_shows_an_edit(tmp_path, change):
    path, data = tmp_path / "a.json", {"format_version": 1, "games": 3}
    path.write_bytes(checksums.checksummed_json(data))
    assert checksums.read_stored_json(path) == data
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(checksums.DamagedError):
        checksums.read_stored_json(path)


def test_only_a_whole_number_is_a_format_version():
    with pytest.raises(InputError, match="a file: format version 2 is newer"):
        checksums.check_format(2, "a file")
    for absurd in float("inf"), float("nan"), None, [1]:
        with pytest.raises(ValueError, match="whole number"):
            checksums.check_format(absurd, "a file")


def test_arrays_are_packed_as_numpy_2_0_allows(monkeypatch):
    savez = np.savez

    def every_keyword_is_an_array(file, **arrays):
        savez(file, **{f"{name}.": array for name, array in arrays.items()})

    monkeypatch.setattr(np, "savez", every_keyword_is_an_array)
    arrays = checksums.unpack_arrays(checksums.pack_arrays({"sums": np.arange(3)}))
    assert {name: list(array) for name, array in arrays.items()} == {"sums.": [0, 1, 2]}
