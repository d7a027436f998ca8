// The parts that every section of the page uses.

/** @type {Record<string, string>} */
let words = {};
export let language = sessionStorage.getItem("language") ?? "";

/**
 * @param {string} id
 * @returns {any} The caller knows which kind of element it is.
 */
export const byId = (id) => document.getElementById(id);

/**
 * Makes an element. A string among the children becomes a text node, and never markup.
 * @param {string} name The tag and its classes, as in "p.faint".
 * @param {object} properties
 * @param {...(Node|string|false|null|undefined|Array)} children
 */
export function make(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...(Node|string|false|null|undefined|Array)} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/**
 * @param {string} key
 * @param {Record<string, string|number>} values
 */
export const say = (key, values = {}) =>
  words[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/**
 * @param {string} route
 * @param {object} query
 */
export const address = (route, query = {}) =>
  `${route}?${new URLSearchParams({ lang: language, ...query })}`;

/**
 * Resolves to the server's JSON, which has `error` if the request was refused.
 * @param {string} route
 * @param {object} query
 * @param {RequestInit} options
 */
export async function get(route, query = {}, options = {}) {
  return (await fetch(address(route, query), options)).json();
}

/**
 * @param {string} route
 * @param {object} query
 * @param {string|Blob} body
 */
export const post = (route, query = {}, body = "") =>
  get(route, query, { method: "POST", body }).catch(() => ({ error: say("closed") }));

/** @param {string} wanted An empty text takes cudoctor's own language. */
export async function useLanguage(wanted) {
  ({ words, language } = await get("words", { lang: wanted }));
  sessionStorage.setItem("language", language);
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = say(element.getAttribute("data-word"));
  }
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {string} classes
 */
export const button = (text, onclick, classes = "") =>
  make(`button${classes}`, { type: "button", onclick }, text);

/**
 * @param {string} title
 * @param {...(Node|string|false|Array)} children
 */
export const folded = (title, ...children) =>
  make("details", {}, make("summary", {}, title), children);
