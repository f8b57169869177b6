"""Receipts, bills, mail, tickets, cards and books."""

from random import Random

from train.data.rendered import inventing as new
from train.data.rendered.inventing import Calendar, Till, pick
from train.data.rendered.sheet import Sheet


def contact(sheet: Sheet, chance: float) -> None:
    rng = sheet.rng
    sheet.some(
        (chance, lambda: sheet.pair("Tel|Phone|Ph.|T|", new.phone(rng), "phone", how="inline")),
        (chance / 4, lambda: sheet.pair("Fax", new.phone(rng), how="inline")),
        (chance / 2, lambda: sheet.pair("Web||", new.website(rng), "website", how="inline")),
        (chance / 2, lambda: sheet.pair("Email|E|", new.email(rng), "email", how="inline")),
    )


def address(sheet: Sheet, field: str = "address", align: float | None = None) -> None:
    for line in new.address(sheet.rng):
        sheet.text(line, field, align=align)


def _when(sheet: Sheet) -> None:
    rng = sheet.rng
    day, time = Calendar(rng).day(), new.clock(rng)
    if sheet.maybe(0.3):
        sheet.pair("Date|Date|Invoice date|Sale date", day, "date")
        return
    cells = [f"{pick(rng, 'Date:||')} {day}", f"{pick(rng, 'Time:|||')} {time}"]
    cells += [new.code(rng, "#9999", "T99 999999")] * sheet.maybe(0.3)
    if sheet.maybe(0.5):
        sheet.row((" ".join(" ".join(cells).split()), sheet.align))
    else:
        sheet.row(*zip(rng.sample(cells, len(cells)), (0, 0.4, 1), strict=False))
    sheet.note("date", day)
    sheet.note("time", time)


def _settle(sheet: Sheet, till: Till, owed: int) -> None:
    rng, indent = sheet.rng, sheet.rng.choice((0, 0, 0.25))
    show = till.money if sheet.maybe(0.6) else till.plain

    def amount(labels: str, cents: int, field: str = "", size: float = 1.0) -> None:
        sheet.row((pick(rng, labels), indent), (show(cents), 1), size=size)
        sheet.note(field, show(cents))

    if sheet.maybe(0.65):
        amount("Subtotal|Sub Total|Sub-total:|Total before tax|Total excl. tax", owed, "subtotal")
        if sheet.maybe(0.25):
            amount("Discount|Savings|Coupon", off := rng.randint(1, owed // 4 + 1), "discount")
            owed -= off
        if sheet.maybe(0.8):
            rate = rng.choice((5, 6, 7, 8, 10, 20))
            amount(f"Tax|Sales tax|VAT {rate}%|GST {rate}%|Tax:", tax := owed * rate // 100, "tax")
            owed += tax
        if sheet.maybe(0.15):
            amount("Tip|Gratuity|Service charge", tip := owed // 8, "tip")
            owed += tip
    if sheet.maybe(0.08):  # torn off, or out of view
        return
    names = "Total|TOTAL|Total:|Grand Total|Amount due|Balance due|To pay|Net total|Total incl. tax"
    if owed % 5 and sheet.maybe(0.15):
        amount("Total|Total amount", owed)
        amount("Rounding|Rounding adj.", -(owed % 5))
        names, owed = "Total|Rounded total|Net total|Total payable", owed - owed % 5
    amount(names, owed, "total", rng.choice((1, 1, 1.2, 1.5)))
    if sheet.maybe(0.55):
        note = rng.choice((100, 500, 1000, 5000))
        amount("Cash|Cash tendered|Tendered|Cash:", cash := -(-owed // note) * note, "cash")
        amount("Change|Change due|Change:", cash - owed, "change")
    elif sheet.maybe(0.7):
        amount(f"Card|Debit|Credit card|Card ****{new.code(rng, '9999')}", owed)
    if sheet.maybe(0.15):
        amount("Total savings|You saved|Points balance", rng.randint(10, 900))
        sheet.doubtful.add("discount")


def receipt(rng: Random) -> Sheet:
    sheet, till = Sheet(rng, "receipt", rng.randint(30, 44), 0.85), Till(rng, bare=0.4)
    if sheet.maybe(0.2):
        sheet.text(pick(rng, "Welcome to|Customer copy|Receipt|Tax invoice|Thank you for visiting"))
    if sheet.maybe(0.93):
        sheet.text(new.business(rng), "shop", rng.choice((1, 1, 1.3, 1.6, 2)))
        if sheet.maybe(0.75):
            address(sheet)
        contact(sheet, 0.4)
    early = sheet.maybe(0.6)
    sheet.some(
        (0.92 * early, lambda: _when(sheet)),
        (0.4, lambda: sheet.pair("Receipt No.|Invoice No.|Order #", new.code(rng), "reference")),
        (0.3, lambda: sheet.pair("Cashier|Served by|Server", new.word(rng))),
        (0.2, lambda: sheet.pair("VAT No.|Tax ID|Store|Till", new.code(rng))),
    )
    prices = [rng.randint(30, 10 ** rng.choice((3, 3, 4))) for _ in range(rng.randint(1, 6))]
    counted = sheet.maybe(0.4)
    for price in prices:
        item = f"{'1 ' * counted}{new.everyday(rng).title()}"
        sheet.row((item, 0), (till.plain(price), 1))
    sheet.gap()
    _settle(sheet, till, sum(prices))
    sheet.some(
        (0.92 * (not early), lambda: _when(sheet)),
        (0.6, lambda: sheet.text(pick(rng, "Thank you|Please come again|Keep your receipt"))),
        (0.15, lambda: sheet.text(f"Returns accepted within {rng.choice((7, 14, 30))} days")),
    )
    return sheet


def bill(rng: Random) -> Sheet:
    sheet, till, dates = Sheet(rng, "bill", rng.randint(38, 56), 0.1), Till(rng), Calendar(rng)
    trades = "Energy|Water|Gas|Telecom|Insurance|Bank|Electric|Dental|Mobile"
    sheet.text(new.business(rng, trades), "sender", rng.uniform(1.3, 2.2))
    contact(sheet, 0.3)
    if sheet.maybe(0.5):
        sheet.text(pick(rng, "Your bill|Statement|Invoice|Account summary"), size=1.3)
    if sheet.maybe(0.7):
        sheet.pair("Bill to|Customer|Mr.|Ms.||", new.person(rng), "addressee", how="inline")
        if sheet.maybe(0.6):
            address(sheet)
    owing = "Amount due|Total due|Please pay|Balance due|Total to pay|Total amount due"
    number = new.code(rng, "99999999", "9999-9999-99", "9999 9999 99", "AA9999999")
    sheet.some(
        (0.7, lambda: sheet.pair("Account number|Account No.|Acct #|Account", number, "account")),
        (0.3, lambda: sheet.pair("Invoice No.|Reference|Ref.", new.code(rng), "reference")),
        (0.7, lambda: sheet.pair("Bill date|Statement date|Date|Issued", dates.day(), "date")),
        (0.75, lambda: sheet.pair("Due date|Pay by|Payment due|Due by|Due", dates.day(21), "due")),
        (0.4, lambda: sheet.pair("Previous balance|Last bill", till.money(rng.randint(0, 30000)))),
        (0.3, lambda: sheet.pair("Payment received|Late fee", till.money(rng.randint(99, 9000)))),
        (0.85, lambda: sheet.pair(owing, till.money(rng.randint(500, 150000)), "total", 1.2)),
        (0.3, lambda: sheet.text(new.prose(rng, rng.randint(5, 12)), size=0.8)),
    )
    return sheet


def mail(rng: Random) -> Sheet:
    letter = rng.random() < 0.4
    sheet = Sheet(rng, "letter" if letter else "envelope", rng.randint(40, 60), 0)
    if sheet.maybe(0.75):
        sender = new.business(rng, "Bank|Council|Clinic|Insurance") if letter else new.person(rng)
        sheet.pair("" if letter else "From|Return to||", sender, "sender", 1 + letter / 2, "inline")
        if sheet.maybe(0.7):
            address(sheet, "")
            sheet.doubtful.add("address")
    if letter and sheet.maybe(0.8):
        sheet.text(Calendar(rng).day(), "date", align=rng.choice((0, 1)))
    sheet.height += rng.uniform(1, 3 if letter else 8)
    name = f"{pick(rng, 'Mr|Mrs|Ms||')} {new.person(rng)}".strip()
    if letter:
        sheet.row((f"Dear {name},", 0))
        sheet.note("addressee", name)
        sheet.text(new.prose(rng, rng.randint(10, 25)))
        sheet.text(pick(rng, "Yours sincerely,|Kind regards,|Sincerely,"))
    else:
        indent = rng.uniform(0.25, 0.4)
        sheet.row((f"{pick(rng, 'To:|||')} {name}", indent), size=1.1)
        sheet.note("addressee", name)
        for line in new.address(rng):
            sheet.row((line, indent), size=1.1)
            sheet.note("address", line)
    return sheet


def ticket(rng: Random) -> Sheet:
    sheet = Sheet(rng, "ticket", rng.randint(26, 44))
    sheet.text(new.business(rng, "Rail|Air|Coaches|Airways|Ferries"), "brand", rng.uniform(1.1, 2))
    if sheet.maybe(0.5):
        sheet.text(pick(rng, "Boarding pass|Single|Return ticket|Adult standard"))
    if sheet.maybe(0.8):
        sheet.pair("From", new.word(rng))
        sheet.pair("To|Destination", new.word(rng), "destination")
    seat = new.code(rng, "99A", "9A", "A99")
    sheet.some(
        (0.5, lambda: sheet.pair("Passenger|Name", new.person(rng), "addressee")),
        (0.8, lambda: sheet.pair("Date|Travel date|", Calendar(rng).day(), "date")),
        (0.8, lambda: sheet.pair("Departs|Time|Departure", new.clock(rng), "time")),
        (0.7, lambda: sheet.pair("Seat", seat, "seat")),
        (0.5, lambda: sheet.pair("Gate", new.code(rng, "A9", "99", "A99"), "gate")),
        (0.4, lambda: sheet.pair("Price|Fare|", Till(rng).money(rng.randint(200, 30000)), "price")),
        (0.4, lambda: sheet.pair("Booking ref.|Reference", new.code(rng, "AA9A9A"), "reference")),
    )
    sheet.doubtful |= {"sender", "shop"}
    return sheet


def card(rng: Random) -> Sheet:
    sheet = Sheet(rng, "card", rng.randint(26, 38), 0.4)
    sheet.doubtful |= {"addressee", "sender", "shop", "title", "doctor"}
    if sheet.maybe(0.4):
        sheet.text(new.business(rng, "Bank|Club|Library|Credit Union"), "brand", 1.5)
        sheet.gap(3)
        sheet.text(new.code(rng, "9999 9999 9999 9999"), "account", 1.4)
        if sheet.maybe(0.8):
            sheet.pair("Valid thru|Expires|Expiry|Good thru", Calendar(rng, 1).day(), "expiry")
        sheet.text(new.person(rng), "person")
        return sheet

    def holder() -> None:
        sheet.text(new.person(rng), "person", rng.uniform(1.2, 1.8))
        sheet.text(pick(rng, "Manager|Director|Sales|Engineer|Solicitor|Consultant|Owner|Plumber"))

    sheet.some(
        (1.0, holder),
        (0.8, lambda: sheet.text(new.business(rng, "Group|Design|Law|Services"), "brand", 1.3)),
    )
    sheet.some((1.0, lambda: contact(sheet, 0.9)), (0.5, lambda: address(sheet)))
    return sheet


def book(rng: Random) -> Sheet:
    sheet = Sheet(rng, "book", rng.randint(22, 34), 0.9)
    forms = "The {a}|The {a} of {n}|{a} and {b}|A {a} in {n}|{n}|{a}|The Last {a}|How to Find a {a}"
    words = {"a": new.everyday(rng).title(), "b": new.everyday(rng, 1).title(), "n": new.word(rng)}
    praise = "A novel|The number one bestseller|Second edition|Winner of the book prize|A memoir"

    def author() -> None:
        sheet.gap(4)
        sheet.pair("by|||", new.person(rng), "author", rng.uniform(1.1, 2), "inline")
        sheet.gap(4)

    sheet.some(
        (1.0, lambda: sheet.text(pick(rng, forms).format(**words), "title", rng.uniform(2, 3.6))),
        (0.88, author),
        (0.6, lambda: sheet.text(pick(rng, praise), size=0.9)),
        (0.25, lambda: sheet.text(f'"{new.prose(rng, 5)}"', size=0.8)),
    )
    return sheet
