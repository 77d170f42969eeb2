// Playwright drives only its own build of Firefox, so the installed one is started by hand.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { findBrowser, firefox } from "../../scripts/lib/browsers.mjs";

/** Opens a loopback page and resolves to the first line of its console that matches `wanted`. */
export async function firstLogInFirefox(url, wanted, profile) {
  const { hostname, port } = new URL(url);
  const preferences = {
    "devtools.console.stdout.content": true,
    "dom.max_script_run_time": 0,
    // The test's own server stands as the proxy, so Firefox's background requests end there.
    "network.proxy.type": 1,
    "network.proxy.http": hostname,
    "network.proxy.http_port": Number(port),
    "network.proxy.ssl": hostname,
    "network.proxy.ssl_port": Number(port),
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "network.dns.disabled": true,
  };
  mkdirSync(profile, { recursive: true });
  const lines = Object.entries(preferences).map(
    (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`,
  );
  writeFileSync(join(profile, "user.js"), lines.join(""));

  const browser = spawn(findBrowser(firefox), ["--headless", "--no-remote", "--profile", profile, url], {
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 240_000,
  });
  const exited = once(browser, "exit");
  try {
    for await (const line of createInterface(browser.stdout)) {
      const logged = /^console\.log: (".*")$/.exec(line)?.[1];
      if (logged && wanted.test(JSON.parse(logged))) return JSON.parse(logged);
    }
    throw new Error("Firefox ended before the page logged its result.");
  } finally {
    browser.kill();
    await exited;
  }
}
