"""An empty repository as files, which git takes for its own."""


def repository(folder=""):
    files = {"HEAD": "ref: refs/heads/main\n", "objects/.keep": "", "refs/.keep": ""}
    return {f"{folder}.git/{name}": text for name, text in files.items()}


def make_repository(world, folder=""):
    for path, text in repository(folder).items():
        world.write(path, text)
