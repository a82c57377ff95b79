"""A stand-in for Microsoft's Python extension."""

import json
import zipfile
from pathlib import Path


def python_extension(folder: Path, prefix: Path) -> Path:
    """Has the part of the Python extension's API that is used. Its one command selects `prefix`."""
    manifest = {
        "publisher": "ms-python",
        "name": "python",
        "version": "0.0.1",
        "engines": {"vscode": "^1.91.0"},
        "main": "main.js",
        "activationEvents": [],
        "contributes": {"commands": [{"command": "select", "title": "Select Another Environment"}]},
    }
    main = f"""
        const vscode = require("vscode"), changed = new vscode.EventEmitter();
        let sysPrefix;
        exports.activate = () => {{
            vscode.commands.registerCommand("select", () => changed.fire((sysPrefix = {json.dumps(str(prefix))})));
            return {{ environments: {{
                getActiveEnvironmentPath: () => ({{}}),
                resolveEnvironment: async () => sysPrefix && {{ executable: {{ sysPrefix }} }},
                onDidChangeActiveEnvironmentPath: changed.event,
            }} }};
        }};
    """
    with zipfile.ZipFile(folder / "python.vsix", "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
        archive.writestr("extension/main.js", main)
    return folder / "python.vsix"
