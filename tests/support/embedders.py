"""Embedders that need no model: a text's vector is the sum of a seeded one for each word.

It imports nothing of the tests', since a copy of this file runs in the sandbox.
"""

import random
import shutil

SIZE = 16


def model(name, size=SIZE):
    def vector(text):
        words = [random.Random(f"{name} {word}") for word in text.lower().split()]
        return [sum(word.gauss(0, 1) for word in words) for _ in range(size)]

    return lambda texts: [vector(text) for text in texts]


function, other_model, other_size = model("a"), model("b"), model("a", 8)


def word_index(*fields, **more):
    return {"dims": SIZE, "embed": function, "fields": list(fields), "text_fields": list(fields), **more}


index = word_index("text", "title")


def embedder_in(folder, name, more=""):
    """`FILE:NAME` of a copy of this module, with `more` code at its end."""
    (project := folder / "embedding").mkdir(exist_ok=True)
    with open(shutil.copyfile(__file__, project / "words.py"), "a") as file:
        file.write(more)
    return f"{project / 'words.py'}:{name}"
