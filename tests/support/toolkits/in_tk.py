"""As `in_qt.py`, in Tk. Nothing was tuned on its looks, so it is kept for the benchmark."""

import json
import sys
import tkinter as tk
from tkinter import font, ttk

root, shown = tk.Tk(), []
root.withdraw()


def show(spec):
    kit = tk if spec["dark"] else ttk  # only the plain widgets take a palette
    root.tk_setPalette("#303030" if spec["dark"] else "#d9d9d9")
    ttk.Style().theme_use({"classic": "alt", "flat": "default"}.get(spec["style"], "clam"))
    for name in ("TkDefaultFont", "TkMenuFont"):
        font.nametofont(name).configure(family=spec["font"], size=spec["size"])
    window = tk.Toplevel(root, padx=12, pady=12)
    window.title(spec["title"])
    message, row = kit.Label(window, text=spec["message"], wraplength=360), kit.Frame(window)
    message.pack(anchor="w", pady=4)

    def pressed(name):
        print("pressed", name, flush=True)
        message["text"] = spec["then"].get(name, message["text"])

    window.kept = [choice := tk.StringVar(value="none")]
    for kind, name, chosen, greyed in spec["controls"]:
        options = {"text": name, "command": lambda name=name: pressed(name)}
        options |= {"state": "disabled"} if greyed else {}
        if kind == "link":
            link = tk.Label(window, text=name, fg="#5aa9ff" if spec["dark"] else "#0645ad")
            link.bind("<Button-1>", lambda _, name=name: pressed(name))
            link.pack(anchor="w")
        elif kind == "button":
            kit.Button(row, **options).pack(side="left", padx=3)
        else:
            options |= {"selectcolor": "#202020"} if spec["dark"] else {}
            window.kept.append(ticked := tk.BooleanVar(value=chosen))
            if kind == "option":
                choice.set(name if chosen else choice.get())
                options |= {"variable": choice, "value": name}
            make = kit.Radiobutton if kind == "option" else kit.Checkbutton
            make(window, **{"variable": ticked, **options}).pack(anchor="w", pady=2)
    if spec["rows"]:
        rows = tk.Listbox(window, height=len(spec["rows"]), selectbackground="#4a6984")
        rows.insert("end", *spec["rows"])
        rows.selection_set(spec["row"])
        rows.bind("<Button-1>", lambda at: pressed(rows.get(rows.nearest(at.y))))
        rows.pack(fill="x", pady=4)
    row.pack(anchor="e", pady=6)
    window.geometry("+{}+{}".format(*spec["at"]))
    shown[:] = window, message


def take(*_):
    if shown:
        shown[0].destroy()
    show(json.loads(sys.stdin.readline()))


root.tk.createfilehandler(0, tk.READABLE, take)
root.mainloop()
