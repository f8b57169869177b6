"""Signs, price tags, screens and displays, and the kinds that training never sees."""

from random import Random

from train.data.rendered import inventing as new
from train.data.rendered.inventing import Calendar, Till, pick
from train.data.rendered.packs import wifi
from train.data.rendered.paperwork import address, contact
from train.data.rendered.sheet import Sheet


def sign(rng: Random) -> Sheet:
    sheet = Sheet(rng, "sign", rng.randint(20, 34), 0.8)
    if sheet.maybe(0.3):
        sheet.text(pick(rng, "Exit|No entry|Push|Wet floor|Staff only|Out of order|Stop"), size=3)
        return sheet
    sheet.text(new.business(rng), "shop", rng.uniform(1.6, 3))
    hours = f"{rng.randint(6, 11)}{pick(rng, 'am|:00|:30am')} - {rng.randint(4, 11)}pm"
    sheet.some(
        (0.6, lambda: sheet.pair("Open|Opening hours|Mon-Fri|Open daily", hours, "hours")),
        (0.3, lambda: wifi(sheet)),
        (0.5, lambda: contact(sheet, 0.6)),
    )
    sheet.doubtful.add("time")
    return sheet


def price_tag(rng: Random) -> Sheet:
    sheet, till = Sheet(rng, "price tag", rng.randint(18, 30), 0.5), Till(rng, bare=0.15)
    price = rng.randint(1, 10 ** rng.randint(1, 2)) * 100 - rng.choice((1, 1, 5, 50, 0))
    sheet.some(
        (0.4, lambda: sheet.text(new.brand(rng), "brand", 1.4)),
        (0.85, lambda: sheet.text(new.everyday(rng, 3).title(), "product", 1.2)),
    )
    size = pick(rng, "XS|XL|XXL|Small|Medium|Large|10|12|14|32|42")
    sheet.some(
        (0.9, lambda: sheet.pair("Now|Price|Only|||", till.money(price), "price", 2.2, "inline")),
        (0.3, lambda: sheet.pair("Was|RRP", till.money(price * 3 // 2), how="inline")),
        (0.3, lambda: sheet.text(f"{till.money(price * 2)} per {pick(rng, 'kg|lb')}", size=0.8)),
        (0.3, lambda: sheet.pair("Size", size, "size")),
        (0.5, lambda: sheet.text(new.code(rng, "9999999999999"), size=0.7)),
    )
    return sheet


def screen(rng: Random) -> Sheet:
    sheet = Sheet(rng, pick(rng, "screen|phone|laptop"), rng.randint(28, 48))
    if sheet.maybe(0.5):
        sheet.row((time := new.clock(rng), 0), (f"{rng.randint(5, 100)}%", 1), size=0.9)
        sheet.note("time", time)
    sheet.text(pick(rng, "Settings|Messages|Sign in|Update|Your account|Setup|Notice"), size=1.4)
    secret, fault = new.code(rng, "999999", "9999"), new.code(rng, "0x8999999A", "E99", "999")
    balance = Till(rng).money(rng.randint(0, 900000))
    sheet.some(
        (0.6, lambda: sheet.text(new.prose(rng, rng.randint(5, 16)))),
        (0.3, lambda: sheet.pair("Your code is|Verification code|PIN", secret, "code")),
        (0.3, lambda: sheet.pair("Error|Error code", fault, "error")),
        (0.25, lambda: sheet.pair("Balance|Available balance", balance, "balance", 1.3)),
    )
    sheet.row((pick(rng, "Cancel|Back"), 0), (pick(rng, "OK|Next|Continue"), 1))
    sheet.doubtful |= {"title", "password"} if "code" in sheet.facts else {"title"}
    return sheet


def display(rng: Random) -> Sheet:
    name = pick(rng, "thermostat|oven|microwave|clock")
    sheet = Sheet(rng, name, rng.randint(16, 26), 0.8)
    if sheet.maybe(0.6):
        sheet.text(new.brand(rng), "brand")
    sheet.gap(2)
    if name in ("thermostat", "oven"):
        degrees = rng.randint(14, 80) if name == "thermostat" else rng.randint(20, 90) * 5
        sheet.text(f"{degrees}\u00b0{pick(rng, 'C|F|')}", "temperature", rng.uniform(2.5, 5))
    if name in ("microwave", "clock") or sheet.maybe(0.3):
        sheet.text(new.clock(rng), "time", 1 if "temperature" in sheet.facts else 3.5)
    keys = "Start|Stop|Mode|Heat|Cool|Auto|Timer|Set|Fan|Off|Power|Alarm"
    for _ in range(rng.randint(0, 2)):
        sheet.row(*((pick(rng, keys), along) for along in (0, 0.5, 1)))
    return sheet


def stray_text(rng: Random) -> Sheet:
    """Print of no known kind, which answers nothing."""
    sheet = Sheet(rng, new.everyday(rng, 1), rng.randint(20, 50), 0.4)
    for _ in range(rng.randint(1, 9)):
        label = new.everyday(rng, 1).title()
        figure = rng.choice((new.code(rng), str(rng.randint(1, 999)), new.word(rng)))
        if sheet.maybe(0.3):
            sheet.pair(label, figure)
        else:
            text = rng.choice((label, figure, new.prose(rng, rng.randint(2, 12))))
            sheet.text(text, size=rng.uniform(0.8, 1.5))
        sheet.gap()
    return sheet


def appointment(rng: Random) -> Sheet:
    sheet = Sheet(rng, "appointment card", rng.randint(28, 40), 0.5)
    sheet.text(new.business(rng, "Surgery|Opticians|Clinic"), "sender", 1.6)
    sheet.text("Your next appointment")
    sheet.some(
        (0.8, lambda: sheet.pair("Patient|Name", new.person(rng), "addressee")),
        (0.9, lambda: sheet.pair("On|Date", Calendar(rng).day(), "date")),
        (0.9, lambda: sheet.pair("At|Time", new.clock(rng), "time")),
        (0.6, lambda: sheet.pair("With Dr.", new.person(rng), "doctor", how="inline")),
        (0.7, lambda: sheet.pair("To cancel, call", new.phone(rng), "phone", how="inline")),
    )
    return sheet


def voucher(rng: Random) -> Sheet:
    sheet = Sheet(rng, "voucher", rng.randint(26, 38), 0.8)
    sheet.text(new.business(rng), "shop", 1.8)
    sheet.text(pick(rng, "Gift voucher|Gift certificate|Money-off coupon"), size=1.3)
    sheet.some(
        (0.8, lambda: sheet.pair("Valid until|Expires", Calendar(rng).day(), "expiry")),
        (0.7, lambda: sheet.pair("Code|Voucher code", new.code(rng, "AAAA99"), "code")),
        (0.5, lambda: sheet.text(new.website(rng), "website")),
        (0.5, lambda: sheet.text("Cannot be exchanged for cash", size=0.8)),
    )
    return sheet


def parcel(rng: Random) -> Sheet:
    sheet = Sheet(rng, "parcel", rng.randint(28, 40), 0)
    sheet.text(pick(rng, "Express|Priority|Tracked 48"), size=2)
    sheet.pair("From|Sender", new.business(rng), "sender")
    sheet.gap()
    sheet.pair("Ship to|Deliver to", new.person(rng), "addressee", 1.2)
    address(sheet)
    sheet.some(
        (0.7, lambda: sheet.pair("Weight", f"{rng.randint(2, 99) / 10} kg", "weight")),
        (0.6, lambda: sheet.pair("Shipped", Calendar(rng).day(), "date")),
        (0.7, lambda: sheet.pair("Ref.", new.code(rng, "AA999999999AA"), "reference")),
    )
    return sheet
