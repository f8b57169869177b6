"""Prints the AT-SPI tree of qc-assistant as JSON. Only the system's Python has pyatspi."""

import json

import pyatspi


def describe(node):
    row = {"name": node.name, "role": node.getRoleName()}
    row["states"] = [pyatspi.stateToString(state) for state in node.getState().getStates()]
    relations = [
        x for x in node.getRelationSet() if x.getRelationType() == pyatspi.RELATION_LABELLED_BY
    ]
    row["label"] = relations[0].getTarget(0).name if relations else ""
    interfaces = pyatspi.listInterfaces(node)
    if "Text" in interfaces:
        text = node.queryText()
        row["text"] = text.getText(0, -1)
        row["line"] = text.getTextAtOffset(text.caretOffset, pyatspi.TEXT_BOUNDARY_LINE_START)[0]
    if "Action" in interfaces:
        action = node.queryAction()
        row["keys"] = "".join(action.getKeyBinding(number) for number in range(action.nActions))
    if "Component" in interfaces:
        row["box"] = list(node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS))
    yield row
    if row["role"] != "combo box":
        for child in filter(None, node):
            yield from describe(child)


ours = [app for app in pyatspi.Registry.getDesktop(0) if app and app.name == "qc-assistant"]
print(json.dumps([row for app in ours for row in describe(app)]))
