// Model-written.
import type { FactTable } from "./fact.ts";

/** Each subject completes "In which year did ...?" */
export const YEARS: FactTable = {
  easy: {
    "the Second World War end": "1945",
    "the First World War begin": "1914",
    "people first walk on the Moon": "1969",
    "the Titanic sink": "1912",
    "the Berlin Wall fall": "1989",
    "Columbus first reach the Americas": "1492",
    "the United States declare independence": "1776",
    "the Battle of Hastings take place": "1066",
    "Japan attack Pearl Harbor": "1941",
    "a Paris crowd storm the Bastille": "1789",
  },
  medium: {
    "King John agree to Magna Carta": "1215",
    "Constantinople fall to the Ottomans": "1453",
    "the Battle of Waterloo take place": "1815",
    "India become independent": "1947",
    "the Chernobyl reactor explode": "1986",
    "Darwin publish On the Origin of Species": "1859",
    "Yuri Gagarin orbit the Earth": "1961",
    "the Great Fire of London take place": "1666",
    "the Suez Canal open": "1869",
    "Nelson Mandela leave prison": "1990",
    "the Wright brothers first fly a powered aircraft": "1903",
    "the Spanish Armada first sail against England": "1588",
  },
  hard: {
    "the Battle of Manzikert take place": "1071",
    "Spain and Portugal sign the Treaty of Tordesillas": "1494",
    "the Battle of Adwa take place": "1896",
    "the Battle of Sekigahara take place": "1600",
    "Russia and China sign the Treaty of Nerchinsk": "1689",
    "the Mongols sack Baghdad": "1258",
    "the Battle of Poltava take place": "1709",
    "the Treaty of Verdun divide the Frankish empire": "843",
    "the Battle of Ayacucho take place": "1824",
    "Henry IV of France issue the Edict of Nantes": "1598",
    "the Battle of Talas take place": "751",
    "Brazil pass the Golden Law that ended slavery": "1888",
  },
};
