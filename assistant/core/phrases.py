"""Every sentence that the app says of its own accord. Answers are worded in `model`."""

import re

# The conversation.
STARTING = "Starting. One moment."
READY = "Ready."
READY_TO_PRESS = "Ready. Press Enter to talk."
READY_FOR_WAKE_WORD = "Ready. Start with {word} to talk to me."
STILL_STARTING = "I'm still starting, and will answer in a moment."
READY_WITH_READER = "Ready. I'm speaking through {name}, so press Enter to talk."
FROM_ANY_PROGRAM = "From any other program, press {keys}."
READER_STARTED = "I'm speaking through {name} now."
PRESS_TO_TALK = "Press Enter to talk."
READER_ENDED = "I'm using my own voice now."
READER_SETS_RATE = "Your screen reader sets the speed."
HELP = (
    "Point the camera at something and ask about it. You can also say: describe, read everything,"
    " repeat, spell that, faster, slower, stop, hold this, look again, stop listening,"
    " start listening, or quit. The Escape key stops my speech, and the Enter key lets you talk."
    ' Say "more help" for the rest.'
)
MORE_HELP = (
    'Ask "are you sure?" to hear the printed line.'
    " In a document, say next, back, pause, continue, next heading, next paragraph or next page."
    ' In a table, say next row or next column. For small print, say "sweep the page".'
    ' Say "sum it up", "copy that", "save this", "tell me more",'
    ' or "remember this as" and a name.'
    ' Say "live reading" to hear text as it comes into view, "scan this" before you turn a box,'
    ' or "find" and what to look for. Ask for the barcode, the colour or the light level.'
    ' For this computer, say "look at my screen", "what buttons are there?", "press" and a name,'
    ' "watch this window", or "tell me when it says" and some words.'
    ' You can also say: hints off, hints on, "the camera faces me",'
    ' "the camera faces away", "undo that", or tour.'
)
READ_BACK = 'I read it from this print: "{text}".'
READ_BACK_UNSURE = "No, I'm not sure. " + READ_BACK
READ_FROM_CODE = 'I read it from the code, which holds "{text}".'
NOT_FROM_PRINT = "I'm not sure. That wasn't printed. It's only how it looks to me."
NOTHING_TO_CHECK = "I couldn't read an answer. That doesn't mean that it isn't there."
WHAT_NEXT = "What next?"
NO_DOCUMENT = 'Say "read everything" first.'
DOCUMENT_END = "That's the end."
PAGE_END = 'For more, say "next page".'
EDGE_OF_TABLE, NOT_IN_A_TABLE = "Edge of the table.", "This is not a table."
NO_MORE_HEADINGS = "There is no other heading that way on this page."
PAGE_KEPT = "I've kept page {page}. Show me the next, or ask. Say \"look again\" when you're done."
SAME_PAGE = "This is still page {page}. Turn the page, and say it again."
NO_PAGE_IN_VIEW = "I can't see a page of print to keep."
TOO_MANY_PAGES = "I can't keep any more pages."
COPIED = "Copied to the clipboard."
NOT_COPIED = "I can't reach the clipboard. On Linux, install xclip or wl-clipboard."
SAVED = 'Saved as "{name}", in your {folder} folder.'
NOT_SAVED = "I couldn't save it in your {folder} folder: {reason}."
NOTHING_TO_KEEP = "I can't find any text to copy or save."
LIVE_READING = 'Live reading. Say "stop" to end it.'
SCANNING = "Scanning. Turn it slowly, and keep it in view. Ask when you like."
SIDE_SEEN = "Side {number}."
SCAN_AFRESH = "It left the view, so I'm starting afresh."
SCAN_OTHER = "This looks like a different one, so I'm starting afresh."
SCAN_ENDED = "I've stopped scanning, and forgotten the sides."
OFFER_TO_SWEEP = 'To show it to me closer, a part at a time, say "sweep the page".'
SWEEPING = (
    "Hold the top of the page close, so that it fills the view from side to side, and keep still."
    ' I will say when to move. Say "done" to end early.'
)
SWEEP_CLOSER = "Closer."
SWEEP_NO_PAGE = "I can't see any print yet."
SWEEP_LOST = 'I have lost the place. Go back a little, or say "done" if there is no more print.'
SIDES_OF_A_PAGE = {"above": "top", "below": "bottom", "start": "left side", "end": "right side"}
SWEEP_ON = {
    "above": "Got that. Show me a little higher up the page, and keep still.",
    "below": "Got that. Show me a little lower down the page, and keep still.",
    "start": "Got that. Show me more of the start of the lines, and keep still.",
    "end": "Got that. Show me more of the end of the lines, and keep still.",
}
SWEPT_IN_PART = "I may not have seen the {sides} of the page."
SWEEP_ENDED = "I've stopped sweeping, as I saw no page."
FINDING = "Looking for {name}. Move slowly."
ONLY_IN_PRINT = "I can find that only where it's written."
STILL_FINDING = "Still looking."
NOT_FOUND = "I haven't found {name}, so I've stopped looking. It may still be there."
FOUND_AT = "It's at {hour} o'clock in the view, {place}."
FOUND_IN_MIDDLE = "It's in the middle of the view."
CLOCK_PLACES = (
    "straight up", "up and to your right", "up and to your right", "to your right",
    "down and to your right", "down and to your right", "straight down", "down and to your left",
    "down and to your left", "to your left", "up and to your left", "up and to your left",
)  # fmt: skip
"""From 12 o'clock, round to 11."""
HINTS = {
    "dark": "Too dark. Add light, or uncover the camera.",
    "covered": "The lens is covered.",
    "bright": "Glare. Tilt it away from the light.",
    "blank": "Only a blank surface. Move back.",
    "noisy": "Only noise. Add light.",
    "blurred": "Blurred. Move back a little.",
    "crowded": "Too much text. Move closer.",
    "moving": "Hold still.",
    "large": "Text is cut off on both sides. Move back.",
    "small": "The print is small. Move closer.",
    "good": "Good.",
}
CUT_OFF_HINTS = {
    "away": {
        "left": "Text is cut off at the left. Move the camera left.",
        "right": "Text is cut off at the right. Move the camera right.",
        "top": "Text is cut off at the top. Move the camera up.",
        "bottom": "Text is cut off at the bottom. Move the camera down.",
    },
    "towards": {
        "left": "Text is cut off at your left. Move it right.",
        "right": "Text is cut off at your right. Move it left.",
        "top": "Text is cut off at the top. Move it down.",
        "bottom": "Text is cut off at the bottom. Move it up.",
    },
}
"""By which way the camera faces, and then by the user's own side."""
HINTS_SET = {
    "words": "Aiming hints are on.",
    "tones": "Aiming hints are tones.",
    "off": "Aiming hints are off.",
}
FACING_SET = {
    "towards": "Directions are now for a camera that faces you.",
    "away": "Directions are now for a camera that faces away from you.",
}
SETTINGS_SAVED = "Settings saved."
MODEL_AT_NEXT_START = "The change of model takes effect when you next start me."
UNDONE = "I've put back the setting for {names}."
NOTHING_TO_UNDO = "There is nothing to undo. I can undo a change of settings, or a forgetting."
SETTING_NAMES = {
    "rate": "speed",
    "hints": "aiming hints",
    "facing": "which way the camera faces",
    "own_voice": "my own voice",
    "vlm": "the picture model",
    "vlm_name": "the model's name",
    "vlm_role": "the model's role",
}
"""Where a setting's own name would not be understood."""

# Another program's window.
IN_FRONT, UNTITLED, A_MENU = "In front is {title}.", "a window with no title", "a menu"
WINDOW_SAYS, MORE_PRINT = "It says {text}", ' For the rest, say "read my screen".'
PARTLY_HIDDEN = "Part of it is hidden."
CONTROL_KINDS = {
    "item": ("Menu, tab or row", "Menus, tabs or rows"),
    "field": ("Field", "Fields"),
    "tick box": ("Tick box", "Tick boxes"),
    "option": ("Option", "Options"),
    "link": ("Link", "Links"),
    "button": ("Button", "Buttons"),
}
CONTROL_STATES = {
    "tick box": ("ticked", "not ticked"),
    "option": ("selected", "not selected"),
    "item": ("selected", ""),
    "button": ("highlighted", ""),
}
GREYED, AVAILABLE, UNCLEAR_PRINT, AND_MORE = (
    "greyed out",
    "available",
    "unclear",
    "and {count} more",
)
NO_BUTTONS = "I can't make out any buttons with words on them in {title}."
OTHER_WORDS = "You can still press any of its words: {text}"
CHOOSE = "Choose with the arrow keys, and press Enter."
NO_SUCH_CONTROL = 'I can\'t find "{name}" in {title}.'
SHALL_I, SHALL_I_IN = 'Shall I {how} "{name}"?', 'Shall I {how} "{name}", in {title}?'
WHICH_ONE = "{choices} Which number shall I {how}?"
SAY_WHICH = "Say the number of the one that you mean, or say no."
BESIDE, UNDER, AT_THE_TOP = 'beside "{text}"', 'under "{text}"', "at the top"
TOO_MANY_ALIKE = 'There are {count} like "{name}". Say "choose what to press" to go through them.'
NOT_PRESSED = "I've pressed nothing."
PLACE_CHANGED = "The window has changed, so I've pressed nothing."
ALREADY_SO = "No need: {name}."
PRESSED = {
    "press": 'Pressed "{name}".',
    "double-click": 'Double-clicked "{name}".',
    "right-click": 'Right-clicked "{name}".',
    "tick": 'Pressed "{name}".',
    "untick": 'Pressed "{name}".',
}
WINDOW_CLOSED, NO_CHANGE = "That window has closed.", "I see no change yet."
NOW_CALLED, NOW_SAYS, NOW_GONE = "It's now called {title}.", "It now says {text}", "Gone: {text}"
NOW_IS = '"{name}" is now {state}.'
WATCHING = 'Watching {title}. Say "stop" to end it.'
WAITING_FOR = 'I\'ll tell you when {title} says "{words}".'
ALREADY_SAYS = ' It already says "{text}", so I\'ll wait for it to say so anew.'
IT_NOW_SAYS = "The window now says {text}"
STOPPED_WATCHING = "I've stopped watching."
WATCHED_GONE = "The window has gone, so I've stopped watching."
LINES_SKIPPED = "I can't keep up, and have skipped some lines."
TOO_SOON_TO_PRESS = "I'm not ready, so I've pressed nothing. Ask again in a moment."
NO_WINDOW_IN_FRONT = "I can't find another program's window. Try \"look at the whole screen\"."
OUT_OF_REACH = "Something is in the way of the pointer, so I've pressed nothing."
RUNS_AS_ADMINISTRATOR = (
    "That program runs as administrator, and Windows won't let me press in it."
    " Start me as administrator too."
)
PRESSING_WITHHELD = (
    "I'm not allowed to press. In the system's privacy settings, allow Accessibility for your"
    " terminal, and then restart me."
)
WAYLAND_FORBIDS = (
    "Wayland doesn't let me see, watch or press in another program's window."
    " To do that, log in with X11."
)

# The first run.
TOUR = (
    'Welcome. Say "describe" to hear what is in view, "read everything" to hear its text,'
    ' or "help" for more.'
)
CAMERA_WORKS = {
    "towards": "The camera works, and I take it to face you.",
    "away": "The camera works.",
}
MICROPHONE_WORKS = "The microphone works."
MICROPHONE_SILENT = "The microphone is silent so far."
DOWNLOAD_STARTS = (
    "I need to download my models, once: {size}. If you close me, I'll resume next time."
    ' To go on without them, type "skip" and press Enter.'
)
DOWNLOAD_RESUMES = "I'm resuming the download of my models, with {size} to go."
DOWNLOAD_PROGRESS = "{percent} percent downloaded."
STILL_DOWNLOADING = "I'm still downloading my models, and {percent} percent is done."
DOWNLOAD_ENDED = "The download is finished."
DOWNLOAD_DONE = f"{DOWNLOAD_ENDED} I work offline from now on."
DOWNLOAD_SKIPPED = "I've paused the download, and will resume it when you next start me."
DOWNLOAD_FAILED = (
    "I couldn't download my models. Check the internet connection and the free disk space,"
    " then start me again, and I'll resume."
)
NOT_DOWNLOADING = "I'm not downloading anything."
GIGABYTES, MEGABYTES = "{amount:.1f} gigabytes", "{amount:.0f} megabytes"

# What the window shows as the assistant's state.
STATES = {
    "starting": "Starting",
    "downloading": "Downloading: {percent}%",
    "listening": "Listening",
    "waiting": "Press Enter to talk",
    "paused": "Not listening",
    "thinking": "Thinking",
    "held": "Holding a picture",
    "live": "Live reading",
    "scan": "Scanning",
    "find": "Looking",
    "sweep": "Sweeping a page",
    "watch": "Watching a window",
}

# Replies to commands.
FASTER, SLOWER = "Faster.", "Slower."
FASTEST, SLOWEST = "That's my fastest.", "That's my slowest."
HOLDING = 'Holding this picture. Say "look again" to let it go.'
LISTENING = "I'm listening."
NOT_LISTENING = 'I\'ve stopped listening, except for the words "start listening".'
CONFIRM_QUIT = "Do you want to quit? Say yes or no."
CONFIRM_FORGET = "Shall I forget {name}? Say yes or no."
CONFIRM_CHANGE = 'I heard "{text}". If that was for me, say yes.'
STOPPED = "Stopped."
NOTHING_ASKED = 'I\'m not waiting for a yes or a no. For a button, say "press" and its name.'
NOT_QUITTING = "Carrying on."
GOODBYE = "Goodbye."
NOTHING_TO_REPEAT = "I haven't answered anything yet."
MISSED_THE_START = "I missed the start of that. Please say it again."
NOT_UNDERSTOOD = "I didn't catch that. Please say it again."
NOTHING_HEARD = "I didn't hear anything."
YOU_SAID = "You said: {text}"
VOICE_TEST = "This is my voice."

# Faults.
KEEP_TRYING = " I'll keep trying."
CANNOT_START = "I can't start: {reason}."
FAILED = "Something went wrong, and I couldn't answer. Please try again."
CRASHED = "Something went wrong, and I have to close. Please start me again."
NO_CAMERA = "I can't find the camera. Check that it's plugged in." + KEEP_TRYING
CAMERA_BUSY = "The camera is busy or blocked. Close other programs that use it." + KEEP_TRYING
CAMERA_WITHHELD = (
    "I'm not allowed to use the camera. Allow it in the system's privacy settings." + KEEP_TRYING
)
CAMERA_NOT_OURS = (
    "I'm not allowed to use the camera. Add your user to the video group, and log in again."
)
CAMERA_LOST = "I've lost the camera. Check its cable." + KEEP_TRYING
CAMERA_FROZEN = "The camera's picture has frozen." + KEEP_TRYING
CAMERA_BACK = "The camera is working again."
CANNOT_SEE = "I can't see anything, because the camera isn't working."
NO_MICROPHONE = "I can't find a microphone. You can type your questions." + KEEP_TRYING
MICROPHONE_WITHHELD = (
    "I'm not allowed to use the microphone. Allow it in the system's privacy settings."
    " You can type your questions."
)
MICROPHONE_LOST = "I've lost the microphone. You can type your questions." + KEEP_TRYING
MICROPHONE_BACK = "The microphone is working again."
OTHER_MICROPHONE = "I can't find the microphone you chose, so I'm using the default one."
OTHER_SPEAKER = "I can't find the speaker you chose, so I'm using the default one."
OTHER_VOICE = "I can't find the voice you chose, so I'm using the default one."
NO_VOICE = "My voice isn't working, so answers are only shown as text. Run qc-assistant doctor."
NO_SPEAKER = "I can't play sound, so answers are only shown as text. Run qc-assistant doctor."
CANNOT_HEAR = (
    "I can't understand speech, because its model is missing or damaged."
    " You can type your questions. Run qc-assistant download to mend it."
)
OTHER_RECOGNISER = "I can't load {wanted}, so I'm listening with {used}."
GOING_WITHOUT = "I'm working without these models: {parts}."
SETTINGS_BROKEN = "I can't read the settings file, so I'm using the defaults. It's left as it was."
SETTINGS_PARTLY_BROKEN = (
    "The settings file has a mistake in {names}, so I'm using the default there."
)
MICROPHONE_SHUT = " The microphone stays off until you press Enter to talk."
NO_DISPLAY = "There is no display, so I'm using the terminal."
NOT_A_PICTURE = "That isn't a picture on this computer. Save it first, and then open it."
NO_WINDOW = "I can't open my window, so I'm using the terminal. Run qc-assistant doctor."
WINDOW_FAILED = "Something went wrong in my window. Please try again."
WINDOW_LOST = "My window has closed by itself. You can still talk to me, or use the terminal."
NO_HOT_KEYS = "I can't use {keys} from other programs. Choose other keys in the settings."
CANNOT_OPEN = "I can't open that: {reason}."
CANNOT_USE_CAMERA = "I can't use that camera: {reason}."
NO_PICTURE_TO_PASTE = "There's no picture to paste. Copy a picture, or a picture's file, first."
NO_SCREEN = "I can't see the screen here. Take a screenshot, and paste or open that."
SCREEN_WITHHELD = (
    "I'm not allowed to see the screen. In the system's privacy settings, allow Screen Recording"
    " for your terminal, and then restart me."
)
BLACK_SCREEN = "I see only black there. Turn off the screen curtain, or bring it onto the screen."
ALREADY_RUNNING = "I'm already running."
ODD_REQUEST = "I can't understand a request from another program. Update the NVDA add-on, and me."
READER_FAILED = "Your screen reader isn't taking my speech, so I'm using my own voice."
HOW_TO_ALLOW = {
    "VoiceOver": " If macOS is asking for your consent, agree, and I'll try again in a moment."
    " Otherwise, allow control by AppleScript in VoiceOver Utility, and then restart me."
}
EVENTS_NOT_SAVED = "I can't write the events file: {reason}. I'll go on without it."
SETTINGS_NOT_SAVED = "I couldn't save that setting, so it lasts until I close."


def without_folders(error: Exception) -> str:
    """An error with only a file's own name left to listen to."""
    return re.sub(r"\S*[/\\]", "", str(error))


NOTHING_TO_MAKE_OUT = "I can't make anything out."
FROM_HELD = {
    "camera": "From the held picture: {text}",
    "picture": "From your picture: {text}",
    "document": "From your document: {text}",
    "screen": "From this computer's screen: {text}",
}


def why_not_hands_free(screen_reader: str) -> str:
    newer = "NVDA 2026.3 or later, or " if screen_reader == "NVDA" else ""
    return f" Hands-free needs {newer}my own voice, which is in the settings."
