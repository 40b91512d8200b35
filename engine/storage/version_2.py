"""The description in a version 2 project, rewritten as version 3."""

from engine.storage.stored_settings import Stored


def from_version_2(old: Stored) -> Stored:
    def state(stored: Stored) -> Stored:
        stored = {**stored, **{key: _table(stored[key]) for key in ("table", "test_table", "validation_table")}}
        if "settings" not in stored:
            return stored
        conventions = {**stored["settings"]["conventions"], "latest_year": 2068}
        return {
            **stored,
            "settings": {
                **stored["settings"],
                "interests": {},
                "filters": [],
                "recodings": [],
                "decimals": 3,
                "conventions": conventions,
            },
        }

    lists = {key: [*map(state, old[key])] for key in ("undo", "redo", "pins")}
    return {**old, **lists, "now": state(old["now"])}


def _table(old: Stored | str | None) -> Stored | str | None:
    if not isinstance(old, dict):
        return old
    return {**old, "columns": [each if isinstance(each, int) else {**each, "listing": []} for each in old["columns"]]}
