"""The main window and its furniture: actions, menus, the workspace and the status bar."""
