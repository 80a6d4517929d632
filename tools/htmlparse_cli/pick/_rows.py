"""The fields that a click on a heading, an array or a repeated element gives."""

from functools import partial

from .._json_tree import written
from ..suggest._draft import _proved
from ..suggest._json_offers import JsonOffers
from ..suggest._offer import Offer, Secrets, identifier, telling_name
from ..suggest._packed_offers import PackedOffers
from ..suggest._scripts import with_path
from ..suggest._survey import Survey
from ..suggest._table_offers import TableOffers
from ..suggest._xml_offers import XmlOffers
from ._profile import Json
from ._spots import Items, PackedRows, Rows, TableRows, XmlRows


def fields_of(survey: Survey, spot: Rows) -> Json:
    """Most often one. Rows that cannot share a unit, or have labels for a key, give one each.

    Where none works, they are given all the same, so that their errors show.
    """
    offers = [offer for offer in _offers(survey, spot) if offer]
    return _proved(survey, offers)[0] or {identifier(it.name): it.field for it in offers}


def _offers(survey: Survey, spot: Rows) -> list[Offer | None]:
    match spot:
        case TableRows():
            return _of_a_table(survey, spot)
        case Items():
            return _of_items(survey, spot)
        case XmlRows():
            xml = survey.xml
            assert xml
            group = xml.namesakes(spot.first)
            offer = XmlOffers(xml, Secrets(), survey.decimal_mark).records(group)
            return [offer and offer._replace(name=xml.name(spot.first))]
        case PackedRows():
            return [PackedOffers(survey, Secrets()).of(spot.literal)]


def _of_a_table(survey: Survey, spot: TableRows) -> list[Offer | None]:
    """What a draft passes over was still asked for, so that gives records too."""
    tables = TableOffers(survey, Secrets())
    if drafted := list(tables._offers(spot.table, spot.heading_row)):
        return [*drafted]
    records = tables.records(spot.table, spot.heading_row)
    return [records] if records else [*_as_lists(spot)]


def _as_lists(spot: TableRows) -> list[Offer]:
    """For cells that hold only controls."""
    table, number = spot.table, spot.heading_row
    headings = (table.heading(number + 1, cell.column) for cell in table.rows[number])
    return [Offer(it.field["column"], it.field | {"all": True}, "") for it in headings if it]


def _of_items(survey: Survey, spot: Items) -> list[Offer | None]:
    """Items that a draft can make nothing of give a plain list."""
    locate = partial(with_path, survey.scripts.root_locator(spot.root).field)
    found = JsonOffers(locate, Secrets(), survey.script_decimal_mark)._walk(spot.item, spot.path)
    offers = list(found)
    several = [(path, offer) for path, offer in offers if not offer.is_single]
    as_list = spot.path, Offer("", locate(written(spot.path)), "")
    return [
        offer._replace(name=telling_name((spot.root.name, *path)) or "rows")
        for path, offer in several or offers or [as_list]
    ]
