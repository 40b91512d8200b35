"""The description in a version 2 project, rewritten as version 3."""

from engine.storage.stored_settings import Stored


def from_version_2(old: Stored) -> Stored:
    def state(stored: Stored) -> Stored:
        if "settings" not in stored:
            return stored
        return {
            **stored,
            "settings": {**stored["settings"], "interests": {}, "filters": [], "recodings": [], "decimals": 3},
        }

    lists = {key: [*map(state, old[key])] for key in ("undo", "redo", "pins")}
    return {**old, **lists, "now": state(old["now"])}
