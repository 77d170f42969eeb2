// Finding the browsers that the tests drive.

import { existsSync } from "node:fs";
import { which } from "./shell.mjs";

/**
 * @typedef {object} Browser
 * @property {string} name
 * @property {string} setting The environment variable that names its executable.
 * @property {string[]} programs
 * @property {string} macPath
 * @property {string} debianPackage
 */

/** @type {Browser} */
export const chromium = {
  name: "Chromium or Chrome",
  setting: "CHROMIUM_PATH",
  // The headless shell opens a page in about half the time, since it draws no window around it.
  programs: ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"],
  macPath: "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  debianPackage: "chromium-headless-shell",
};

/** @type {Browser} */
export const firefox = {
  name: "Firefox",
  setting: "FIREFOX_PATH",
  programs: ["firefox", "firefox-esr"],
  macPath: "/Applications/Firefox.app/Contents/MacOS/firefox",
  debianPackage: "firefox-esr",
};

/** @param {Browser} browser */
export function findBrowser({ setting, programs, macPath }) {
  return process.env[setting] ?? which(...programs) ?? (existsSync(macPath) ? macPath : undefined);
}

/** @param {Browser} browser */
export function howToInstall({ name, setting, debianPackage }) {
  return (
    `The tests need ${name}. Install it (on Debian: sudo apt-get install ${debianPackage}), ` +
    `or set ${setting} to its executable.`
  );
}
