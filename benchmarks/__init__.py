"""Times the inspector beside the libraries' public API, on data that it makes itself: `python -m benchmarks`."""
