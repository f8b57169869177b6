"""As `in_qt.py`, in GTK 3. It runs on the system's Python, which has GTK for Orca's sake."""

import json
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

shown = []


def show(spec):
    settings = Gtk.Settings.get_default()
    settings.props.gtk_theme_name = "HighContrast" if spec["style"] == "classic" else "Adwaita"
    settings.props.gtk_application_prefer_dark_theme = spec["dark"]
    settings.props.gtk_font_name = f"{spec['font']} {spec['size']}"
    window, page = Gtk.Window(title=spec["title"]), Gtk.VBox()
    column, row = Gtk.VBox(spacing=6, margin=12), Gtk.HBox(spacing=6, halign=Gtk.Align.END)
    message = Gtk.Label(
        label=spec["message"], wrap=True, width_chars=40, max_width_chars=45, xalign=0
    )
    column.add(message)

    def pressed(_, name):
        print("pressed", name, flush=True)
        message.set_text(spec["then"].get(name, message.get_text()))
        return True

    if spec["menus"]:
        page.pack_start(bar := Gtk.MenuBar(), False, False, 0)
        for name, entries in spec["menus"].items():
            bar.append(top := Gtk.MenuItem(label=name, submenu=Gtk.Menu()))
            top.connect("select", pressed, name)
            for entry in entries:
                top.get_submenu().append(item := Gtk.MenuItem(label=entry))
                item.connect("activate", pressed, entry)
    group = Gtk.RadioButton()
    for kind, name, chosen, greyed in spec["controls"]:
        if kind == "link":
            control = Gtk.LinkButton(uri="about:blank", label=name, halign=Gtk.Align.START)
        elif kind == "button":
            control = Gtk.Button(label=name)
            if chosen and spec["style"] == "flat":
                control.get_style_context().add_class("suggested-action")
        else:
            made = Gtk.CheckButton() if kind == "tick box" else Gtk.RadioButton(group=group)
            (control := made).set_label(name)
            control.set_active(chosen)
        control.set_sensitive(not greyed)
        control.connect("activate-link" if kind == "link" else "released", pressed, name)
        (row if kind == "button" else column).add(control)
    if spec["rows"]:
        column.add(rows := Gtk.ListBox())
        for name in spec["rows"]:
            rows.add(Gtk.Label(label=name, xalign=0, margin=3))
        rows.select_row(rows.get_row_at_index(spec["row"]))
        rows.connect("row-activated", lambda _, one: pressed(_, one.get_child().get_text()))
    column.add(row)
    page.add(column)
    window.add(page)
    window.move(*spec["at"])
    window.show_all()
    if spec["rows"]:
        rows.get_selected_row().grab_focus()
    shown[:] = window, message


def take(*_):
    spec = json.loads(sys.stdin.readline())
    if "say" in spec:
        shown[1].set_text(spec["say"])
    else:
        if shown:
            shown[0].destroy()
        show(spec)
    return True


GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN, take)
Gtk.main()
