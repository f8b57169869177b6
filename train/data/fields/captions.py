"""The fields that the captioner learns, each with what it says before the print that it copies."""

from model.core.phrases import THINGS

CAPTIONS = {
    **{
        field: f"the {THINGS[field][0]} is"
        for field in """date expiry made due total subtotal price change tax tip discount cash
        balance strength weight volume phone email website address password network serial model
        batch brand shop title author addressee sender doctor""".split()
    },
    **{
        field: f"the {field} is"
        for field in "time flavour seat gate destination size temperature reference code".split()
    },
    **dict.fromkeys(("dose", "warnings", "storage", "directions", "ingredients"), "it says"),
    **{field: f"the {field} is" for field in "fat sugar protein carbohydrate".split()},
    "salt": "the salt or sodium is",
    "calories": "the energy is",
    "medicine": "the medicine is",
    "product": "the product is",
    "person": "the name is",
    "count": "the quantity is",
    "account": "the account number is",
    "prescription": "the prescription number is",
    "refills": "the number of refills is",
    "hours": "the hours are",
    "error": "the error is",
}
