"""What differs between Linux, macOS and Windows. Nothing above it asks which system this is.

The sandbox's guest can import nothing from here, so `sandbox/guest/system.py` holds its share.
"""

import sys

LINUX, MACOS, WINDOWS = (sys.platform == name for name in ("linux", "darwin", "win32"))
