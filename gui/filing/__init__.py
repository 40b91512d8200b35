"""Every way that work enters or leaves the window."""
