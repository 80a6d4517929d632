"""The records that a click on a heading, an array or a repeated element gives."""

from functools import partial

from ..suggest._json_offers import JsonOffers
from ..suggest._offer import Offer, Secrets, identifier, telling_name
from ..suggest._packed_offers import PackedOffers
from ..suggest._scripts import with_path
from ..suggest._survey import Survey
from ..suggest._table_offers import TableOffers
from ..suggest._xml_offers import XmlOffers
from ._spots import Items, PackedRows, Rows, TableRows, XmlRows


def offers_of(survey: Survey, spot: Rows) -> list[Offer]:
    """Most often one. Rows that cannot share a unit, or have labels for a key, give one each."""
    return [it._replace(name=identifier(it.name)) for it in _offers(survey, spot) if it]


def _offers(survey: Survey, spot: Rows) -> list[Offer | None]:
    match spot:
        case TableRows():
            return _of_a_table(survey, spot)
        case Items():
            locate = partial(with_path, survey.scripts.root_locator(spot.root).field)
            found = JsonOffers(locate, Secrets(), survey.script_decimal_mark)._walk(
                spot.item, spot.path
            )
            return [
                offer._replace(name=telling_name((spot.root.name, *path)) or "rows")
                for path, offer in found
                if not offer.is_single
            ]
        case XmlRows():
            xml = survey.xml
            assert xml
            offer = XmlOffers(xml, Secrets(), survey.decimal_mark).records(
                xml.namesakes(spot.first)
            )
            return [offer and offer._replace(name=xml.name(spot.first))]
        case PackedRows():
            return [PackedOffers(survey, Secrets()).of(spot.literal)]


def _of_a_table(survey: Survey, spot: TableRows) -> list[Offer | None]:
    """As a draft has it. What a draft passes over was still asked for, so that gives records."""
    tables = TableOffers(survey, Secrets())
    drafted: list[Offer | None] = list(tables._offers(spot.table, spot.heading_row))
    return drafted or [tables.records(spot.table, spot.heading_row)]
