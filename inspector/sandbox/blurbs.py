from inspector.sandbox.script_titles import script_titles as blurbs

__all__ = ["blurbs"]
