"""The window, and the painter that it shares with every picture format."""

import os

# PySide builds each class and its enums when they are first touched, and crashes if two threads touch
# one together. This has it build them all as it is imported, so it must come before that import.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
