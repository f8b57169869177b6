"""Medicines, food packs and the labels of appliances."""

from random import Random

from train.data.rendered import inventing as new
from train.data.rendered.inventing import Calendar, pick
from train.data.rendered.sheet import Sheet

_FOODS = """Milk|Yoghurt|Orange Juice|Tomato Soup|Baked Beans|Cereal|Coffee|Tea|Pasta|Rice|Crackers
    |Biscuits|Crisps|Ice Cream|Butter|Cheese|Sauce|Noodles|Oat Drink|Cola|Lager|Granola|Tuna|Bread
    |Shampoo|Hand Soap|Sweetcorn|Peanut Butter|Jam|Sparkling Water|Chocolate|Olive Oil|Chips"""
_FLAVOURS = """Vanilla|Strawberry|Lemon|Mint|Chocolate|Mango|Peach|Cherry|Caramel|Salt & Vinegar
    |Chicken|Beef|Honey|Cinnamon|Coconut|Raspberry|Apple|Lime|Hazelnut|Barbecue|Garlic|Banana"""
_INGREDIENTS = """water|sugar|salt|wheat flour|milk|soya|palm oil|tomatoes|yeast|eggs|oats|starch
    |citric acid|cocoa|almonds|barley|spices|flavouring|rice|onion|cream|vinegar"""
_CLAIMS = """New|Organic|No added sugar|Since 1952|Great taste|100% natural|Family size|Low fat
    |Original|Serving suggestion|Premium quality|Recycle me|High in fibre|Extra value|Fresh"""
_WARNINGS = """Keep out of reach of children.|May cause drowsiness.|Avoid alcohol.
    |For external use only.|Do not use if the seal is broken.|Avoid contact with eyes."""
_STORAGE = """Store in a cool, dry place.|Keep refrigerated.|Store below 25\u00b0C.|Keep frozen.
    |Once opened, refrigerate and use within 3 days.|Store at room temperature."""


def _stamps(sheet: Sheet) -> None:
    """Rival dates and a batch code. Any of them may be missing."""
    rng, dates = sheet.rng, Calendar(sheet.rng, months=0.45)
    expires = (
        "EXP|Exp.|Expiry date|Expires|Use by|Best before|Best before end|Best by|BB|Use before"
    )
    makes = "MFG|Mfd.|Manufactured|Packed on|Made on|Production date|Mfg. date"
    sheet.some(
        (0.7, lambda: sheet.pair(expires, dates.day(rng.randint(40, 1100)), "expiry")),
        (0.4, lambda: sheet.pair(makes, dates.day(), "made")),
        (0.5, lambda: sheet.pair("Lot|LOT|Batch|Batch No.|Lot #", new.code(rng), "batch")),
    )
    if "expiry" not in sheet.facts and sheet.maybe(0.3):
        sheet.text(pick(rng, "Best before: see lid|For expiry date see base|Use by: see top"))


def _drug(rng: Random) -> str:
    return new.word(rng) + pick(rng, "ol|ine|pam|cillin|statin|pril|fen|zole|mycin|mab|ide")


def _strength(rng: Random) -> str:
    amount = pick(rng, "0.25|0.5|1|2.5|5|10|12.5|20|25|40|50|75|100|200|250|400|500|1000")
    return amount + rng.choice(("mg", " mg", " mg", " mcg", " mg/5 ml"))


def _dose(rng: Random) -> str:
    amount = pick(
        rng, "1 tablet|2 tablets|1 or 2 tablets|one capsule|two capsules|5 ml|2.5 ml|10 ml"
    )
    often = pick(
        rng,
        f"""every {rng.choice((4, 6, 8, 12))} hours|every 4 to 6 hours|twice a day|once daily
        |three times a day|at bedtime|{rng.randint(2, 4)} times daily""",
    )
    return " ".join(
        f"{amount} {pick(rng, '||by mouth')} {often} {pick(rng, '||with food')}".split()
    )


def medicine(rng: Random) -> Sheet:
    sheet = Sheet(rng, pick(rng, "medicine bottle|medicine box"), rng.randint(26, 46), 0.4)
    if sheet.maybe(0.5):
        sheet.text(new.brand(rng), "brand", rng.uniform(1, 1.5))
    else:
        sheet.doubtful.add("brand")
    name, strength = _drug(rng), _strength(rng)
    if sheet.maybe(0.5):
        sheet.text(f"{name} {strength} {pick(rng, '||Tablets')}", size=rng.uniform(1.3, 2.2))
        sheet.note("medicine", name)
        sheet.note("strength", strength)
    else:
        sheet.text(name, "medicine", rng.uniform(1.6, 2.8))
        if sheet.maybe(0.8):
            sheet.text(strength, "strength", rng.uniform(1, 1.7))
    count = (
        f"{rng.choice((8, 12, 16, 24, 28, 30, 60, 100))} {pick(rng, 'tablets|capsules|caplets')}"
    )

    def doses() -> None:
        lead = pick(rng, "Take|Take|Adults: take|Adults:|Dose:|Directions: take|Dosage:")
        sheet.text(f"{lead} {_dose(rng)}", "dose")
        if "Adults" in lead and sheet.maybe(0.6):
            sheet.text(f"Children {pick(rng, '6 to 12|under 12|over 6')}: {_dose(rng)}", "dose")
        if sheet.maybe(0.4):
            sheet.text(
                f"Do not {pick(rng, 'exceed|take more than')} {rng.randint(3, 8)} in 24 hours"
            )

    sheet.some(
        (0.4, lambda: sheet.text(pick(rng, "Pain relief|Allergy relief|Non-drowsy|For oral use"))),
        (0.5, lambda: sheet.text(count, "count")),
        (0.7, doses),
        (0.4, lambda: sheet.text(f"{pick(rng, 'Warning:|')} {pick(rng, _WARNINGS)}", "warnings")),
        (0.25, lambda: sheet.text(pick(rng, _STORAGE), "storage")),
        (0.8, lambda: _stamps(sheet)),
    )
    sheet.doubtful |= {"directions", "weight", "volume", "flavour"}
    return sheet


def prescription(rng: Random) -> Sheet:
    sheet, dates = Sheet(rng, "pharmacy label", rng.randint(30, 46), 0.15), Calendar(rng)
    sheet.text(new.business(rng, "Pharmacy|Chemist|Drugs"), "shop", rng.uniform(1, 1.6))
    if sheet.maybe(0.5):
        sheet.pair("Tel|Phone|", new.phone(rng), "phone", how="inline")

    def drug() -> None:
        name, strength = _drug(rng), _strength(rng)
        sheet.text(f"{name} {strength} {pick(rng, 'tablets|capsules|')}", size=rng.uniform(1, 1.4))
        sheet.note("medicine", name)
        sheet.note("strength", strength)
        if sheet.maybe(0.85):
            sheet.text(f"Take {_dose(rng)}", "dose")

    sheet.some(
        (1.0, drug),
        (0.8, lambda: sheet.pair("Patient|For|Name|Mr.|Mrs.", new.person(rng), "addressee")),
        (0.6, lambda: sheet.pair("Dr.|Prescriber|Prescribed by", new.person(rng), "doctor")),
        (0.6, lambda: sheet.pair("Rx|Rx #|Rx No.", new.code(rng, "9999999"), "prescription")),
        (0.5, lambda: sheet.pair("Refills|Refills left", str(rng.randint(0, 11)), "refills")),
        (0.5, lambda: sheet.pair("Qty|Quantity", str(rng.choice((14, 28, 30, 60, 90))), "count")),
        (0.5, lambda: sheet.pair("Filled|Date filled|Dispensed|Date", dates.day(), "date")),
        (0.5, lambda: sheet.pair("Discard after|Use by|Exp.|Expires", dates.day(365), "expiry")),
        (0.3, lambda: sheet.text(pick(rng, _WARNINGS), "warnings")),
    )
    sheet.doubtful |= {"directions", "brand"}
    return sheet


def _size(sheet: Sheet) -> None:
    rng = sheet.rng
    if sheet.maybe(0.55):
        amount = rng.choice((f"{rng.randint(2, 190) * 5}g", f"{rng.randint(2, 190) * 5} g", "1 kg"))
        amount = f"{rng.randint(2, 40)} oz ({amount})" if sheet.maybe(0.3) else amount
        sheet.pair("Net wt.|Net weight|NET WT||", amount, "weight", how="inline")
    else:
        litres = (
            f"{rng.randint(10, 95) * 10} ml|{rng.randint(10, 95) * 10}ml|1 L|1.5 litres|12 fl oz"
        )
        sheet.text(pick(rng, litres), "volume")


def food_front(rng: Random) -> Sheet:
    name = pick(rng, "carton|can|box|jar|bottle|packet")
    sheet = Sheet(rng, name, rng.randint(18, 34), 0.85)
    if sheet.maybe(0.25):
        sheet.text(pick(rng, _CLAIMS))
    if sheet.maybe(0.85):
        sheet.text(new.brand(rng), "brand", rng.uniform(1.6, 4))
    sheet.gap(3)
    sheet.some(
        (0.9, lambda: sheet.text(pick(rng, _FOODS), "product", rng.uniform(1.5, 3.2))),
        (0.5, lambda: sheet.text(pick(rng, _FLAVOURS), "flavour", rng.uniform(1.1, 2))),
        (0.5, lambda: sheet.text(pick(rng, _CLAIMS), size=rng.uniform(0.8, 1.5))),
        (0.3, lambda: sheet.text(new.prose(rng, rng.randint(3, 7)), size=0.8)),
    )
    sheet.gap(5)
    sheet.some((0.7, lambda: _size(sheet)), (0.25, lambda: _stamps(sheet)))
    sheet.doubtful.add("flavour")
    return sheet


def _nutrition(sheet: Sheet) -> None:
    rng, how = sheet.rng, pick(sheet.rng, "spread|tabbed|inline")
    sheet.text(pick(rng, "Nutrition Facts|Nutrition|Typical values per 100g"), size=1.3, align=0)
    energy = str(rng.randint(20, 590))
    if sheet.maybe(0.5):
        sheet.pair("Calories", energy, "calories", how=how)
    else:
        sheet.pair("Energy", f"{energy} kcal", "calories", how=how)
    for labels, field in (
        ("Fat|Total Fat", "fat"),
        ("Saturates|Saturated Fat", ""),
        ("Carbohydrate|Total Carbohydrate", "carbohydrate"),
        ("Sugars|of which sugars|Total Sugars", "sugar"),
        ("Fibre|Dietary Fiber", ""),
        ("Protein", "protein"),
        ("Salt|Sodium", "salt"),
    ):
        if sheet.maybe(0.8):
            amount = f"{rng.randint(1, 600) / 10:g}" + rng.choice(("g", " g"))
            sheet.pair(labels, amount, field, how=how)


def food_back(rng: Random) -> Sheet:
    sheet = Sheet(rng, pick(rng, "packet|can|box|jar"), rng.randint(30, 50), 0.1)

    def ingredients() -> None:
        items = dict.fromkeys(pick(rng, _INGREDIENTS) for _ in range(rng.randint(3, 9)))
        sheet.text(f"Ingredients: {', '.join(items)}.", "ingredients")
        if sheet.maybe(0.5):
            sheet.text(f"{pick(rng, 'Contains|May contain')} {pick(rng, 'milk|nuts|soya|wheat')}.")

    heat = f"""Microwave on high for {rng.randint(2, 9)} minutes.|Boil for {rng.randint(3, 14)} min.
        |Bake at {rng.randint(16, 23)}0\u00b0C for {rng.randint(10, 45)} minutes."""
    sheet.some(
        (0.6, lambda: _nutrition(sheet)),
        (0.55, ingredients),
        (0.35, lambda: sheet.text(f"{pick(rng, 'Directions:|')} {pick(rng, heat)}", "directions")),
        (0.4, lambda: sheet.text(pick(rng, _STORAGE), "storage")),
        (0.35, lambda: _size(sheet)),
        (0.55, lambda: _stamps(sheet)),
        (0.2, lambda: sheet.pair("Made by|Produced by", new.business(rng, "Foods"), "brand")),
        (0.2, lambda: sheet.text(new.website(rng), "website")),
        (0.15, lambda: sheet.pair("Call|Questions? Call", new.phone(rng), "phone", how="inline")),
    )
    sheet.text(new.code(rng, "9 999999 999999"))
    return sheet


def appliance_label(rng: Random) -> Sheet:
    sheet = Sheet(rng, pick(rng, "router|label|appliance"), rng.randint(28, 44), 0.15)
    if sheet.maybe(0.8):
        sheet.text(new.brand(rng), "brand", rng.uniform(1.3, 2.4))
    serial = new.code(rng, "AA9999999999", "9999-9999-99", "A9A99AA999")
    sheet.some(
        (
            0.7,
            lambda: sheet.pair("Model|Model No.|M/N", new.code(rng, "AA-9999", "A999A"), "model"),
        ),
        (0.7, lambda: sheet.pair("S/N|Serial No.|Serial number|SN", serial, "serial")),
        (0.5, lambda: sheet.pair("Input|Rating", pick(rng, "12V 1.5A|230V 50Hz|120V 60Hz 900W"))),
        (0.3, lambda: sheet.text(f"Made in {new.word(rng)}")),
        (0.5, lambda: wifi(sheet)),
    )
    return sheet


def wifi(sheet: Sheet) -> None:
    rng = sheet.rng
    secret = rng.choice((new.word(rng) + new.code(rng, "99", "9999"), new.code(rng, "A9AA99A9AA")))
    if sheet.maybe(0.85):
        name = new.word(rng) + new.code(rng, "-9A99", "_5G", "Guest")
        sheet.pair("SSID|Network|Wi-Fi name|Network name|WiFi", name, "network")
    if sheet.maybe(0.8):
        sheet.pair("Password|Wi-Fi password|Wireless key|WPA key|Passphrase", secret, "password")
