"""The web server of `forensics serve`."""
