// Menus of the built-in players and rule sets.

import { byId, find, make } from "./dom.js";

/**
 * @param {string} id a menu's
 * @param {Record<string, string>} summaries by name
 */
export function fillMenu(id, summaries) {
  const menu = find(`#${id}`, HTMLSelectElement);
  for (const [name, title] of Object.entries(summaries)) {
    menu.append(make("option", { value: name, title }, name));
  }
  return menu;
}

/**
 * A menu of rule sets, with a field for the N of `cycle:N`.
 * @param {string} prefix of the ids of both
 * @param {Record<string, string>} summaries
 */
export function rulesPicker(prefix, summaries) {
  const menu = fillMenu(`${prefix}-rules`, summaries);
  const size = find(`#${prefix}-size input`, HTMLInputElement);
  const showSize = () => {
    size.disabled = byId(`${prefix}-size`).hidden = !menu.value.endsWith(":N");
  };
  menu.addEventListener("change", showSize);
  showSize();
  return {
    get name() {
      return menu.value.replace(/:N$/, `:${size.value}`);
    },
    set name(name) {
      menu.value = name.replace(/:\d+$/, ":N");
      size.value = name.split(":")[1] ?? size.value;
      showSize();
    },
  };
}
