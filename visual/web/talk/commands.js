// The keys. This one table binds them and lists them.

/** @import {Talk} from "./talk.js" */

/**
 * @typedef {object} Command
 * @property {string} name Its label, among the words.
 * @property {string[]} keys Values of `KeyboardEvent.key`, in lower case.
 * @property {string[]} shown
 * @property {() => unknown} act
 */

/**
 * @param {Talk} talk
 * @returns {Command[]}
 */
export function commandsOf(talk) {
  const { show, words } = talk;
  /** @type {(name: string, keys: string[], shown: string[], act: () => unknown) => Command} */
  const command = (name, keys, shown, act) => ({ name, keys, shown, act });
  /** @type {(name: string, key: string, act: () => unknown) => Command} */
  const letter = (name, key, act) => command(name, [key], [key.toUpperCase()], act);
  const onwards = ["arrowright", "arrowdown", "pagedown", " "];
  const back = ["arrowleft", "arrowup", "pageup"];
  const everywhere = [
    command("next", onwards, ["→", "PgDn", words.space], () => talk.next()),
    command("previous", back, ["←", "PgUp"], () => talk.previous()),
    command("nextSlide", ["]", "】"], ["]"], () => show.turnTo(show.number + 1)),
    command("previousSlide", ["[", "【"], ["["], () => show.turnTo(show.number - 1)),
    command("start", ["home"], ["Home"], () => show.turnTo(0)),
    command("end", ["end"], ["End"], () => show.turnTo(show.deck.slides.length - 1)),
    letter("replay", "r", () => show.replay()),
    // A clicker's blank button sends one of these two.
    command("blank", ["b", "."], ["B", "."], () => talk.blank(true)),
    letter("fullScreen", "f", () => toggleFullScreen()),
    letter("theme", "t", () => talk.nextTheme()),
    letter("view", "g", () => show.view?.player?.nextView()),
    letter("svg", "s", () => show.view?.player?.save("svg")),
    letter("png", "p", () => show.view?.player?.save("png")),
  ];
  const withBackstage = [
    letter("edit", "e", () => talk.edit()),
    command("original", ["backspace", "escape"], ["Backspace"], () => show.leaveDetour()),
    letter("export", "d", () => talk.backstage?.download()),
  ];
  const withRoom = [
    letter("room", "q", () => talk.invite()),
    letter("vote", "v", () => talk.toggleVote()),
  ];
  const keys = command("keys", ["?", "？", "h"], ["?"], () => talk.listKeys());
  return [
    ...everywhere,
    ...(talk.backstage ? withBackstage : []),
    ...(talk.served ? withRoom : []),
    keys,
  ];
}

function toggleFullScreen() {
  if (document.fullscreenElement) return document.exitFullscreen();
  return document.documentElement.requestFullscreen?.();
}
