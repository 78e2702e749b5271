// What survives a reload. Where the browser has no room or allows no storage, the page goes on.

/**
 * @param {string} key
 * @returns {any} what was kept, or null
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`janken.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    localStorage.setItem(`janken.${key}`, JSON.stringify(value));
  } catch (error) {
    console.warn(`The ${key} will not survive a reload.`, error);
  }
}

/**
 * Let what is typed into a field survive a reload.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function keepTyping(field) {
  field.value = recall(field.id) ?? "";
  field.addEventListener("input", () => keep(field.id, field.value));
}
