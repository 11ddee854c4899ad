"""The HTTP interface. Routes only translate; the work is in `app.gallery`."""
