"""Side-by-side timings. Each module has a `measure()` that yields its rows."""
