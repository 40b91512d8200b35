"""From the text of a table to the encoded dataset that a tree grows on."""

import sys

import pyarrow as pa


class _NoPandas:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


# Arrow imports pandas with its first array, only to see whether it was given a Series. That is a fifth of the time
# to start. It looks just once, so pandas is hidden for that moment: give Arrow arrays, never Series.
sys.meta_path.insert(0, _NoPandas())
pa.array([""])
del sys.meta_path[0]
