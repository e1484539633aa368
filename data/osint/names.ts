// Model-written and invented: no name here stands for a real person, organisation, place or event.

export const words = (text: string): string[] => text.trim().split(/\s+/);

export const GIVEN_NAMES = words(`
  Abrin Belka Corvo Dessa Edrun Falka Gorin Halvi Ildra Jorun Kessa Lorvo
  Mirel Nevra Orsel Pavri Quenna Rulo Selka Torvi Ulmar Vesna Wendel Yarra`);

export const FAMILY_NAMES = words(`
  Ashgrell Brindlow Coldmarsh Dunhollow Eskervane Fennwhistle Grallowen Harrowmede
  Ivenstock Jessamere Kettlemoor Larchwend Mossgarth Nettlebourne Oxenwhile Pellowick`);

export const ORGANISATIONS = words(`
  amberlathe brasswick cindervale dovetrace emberloft flintmere glasshollow hazelforge
  inkharbour juniperline kelpworks lanternrow marlstack nimbuscart ochreworks pewtergate
  quillfoundry rushlight saltlattice tallowbeam umberfield vellumpress wickerbolt yarrowmill`);

export const PLACES = words(`
  aldermouth brackenfirth cobblereach dunmarrow eelsgate fallowmere gullhaven heronstead
  islewick jetsamport kilnbrook larkfell mistlecombe northwhin otterscar pikeshallow
  quarrynook reedhollow sloeharbour thistlemoor underfen voleham withyford yewcross`);

export const EVENTS = words(`
  audit auction blackout charter closure festival hearing launch
  merger outage recall regatta strike summit survey tender`);

export const TOPICS = ["freight", "hiring", "security", "funding"];

export const COMMENTS = [
  "Is there a second source for this?",
  "Saving this one for later.",
  "That is not how I heard it.",
  "Any news since last week?",
  "The dates do not add up for me.",
  "Thanks, this clears things up.",
];
