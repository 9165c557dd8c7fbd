import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Plant } from "./plant.js";

/** @param {Plant} plant @param {number} count Keeps only the example's first few tasks. */
function shorten(plant, count) {
  let seen = 0;
  plant.write("fleet.toml", plant.read("fleet.toml").replace(/\{ from = "[^}]*\},/g, (task) => (seen++ < count ? task : "")));
}

test("a shift survives the loss of the master and of the broker", async (context) => {
  const plant = await Plant.open(context);
  shorten(plant, 11);
  await plant.startBroker();
  await plant.startVehicles();
  const words = ["--broker", `mqtt://127.0.0.1:${plant.ports[0]}`, "--order-version", "2.0"];
  const first = plant.startMaster(words);
  await plant.hears(/picked up/, 3);
  await plant.ends(plant.startMaster(words), 2);
  assert.match(plant.log, /in use by another master/);

  first.kill("SIGKILL");
  await once(first, "exit");
  const second = plant.startMaster(words);
  await plant.hears(/Going on with the shift/);
  await plant.hears(/is done/, 4);

  plant.broker?.kill("SIGKILL");
  await plant.hears(/broker is lost/);
  await sleep(500);
  await plant.startBroker();
  await plant.ends(second, 0);
  plant.judge(11);
  assert.throws(() => plant.read("fleet.journal"));
});

test("tasks come on standard input, and orders go over TLS with a password and a certificate", async (context) => {
  const plant = await Plant.open(context);
  shorten(plant, 1);
  const openssl = (/** @type {string} */ words) => plant.run("openssl", ...words.split(" "));
  const request = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";
  openssl(`${request} -subj /CN=authority -keyout ca.key -out ca.pem`);
  const signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
  for (const name of ["broker", "master"]) openssl(`${request} -subj /CN=${name} ${signed} -keyout ${name}.key -out ${name}.pem`);
  plant.run("mosquitto_passwd", "-b", "-c", "passwords", "master", "secret");
  await plant.startBroker("cafile ca.pem\ncertfile broker.pem\nkeyfile broker.key\nrequire_certificate true\npassword_file passwords");
  await plant.startVehicles();

  const words = `--broker mqtts://127.0.0.1:${plant.ports[1]} --order-version 2.0 --whole-lanes --listen --username master`.split(" ");
  words.push("--cert-file", "master.pem", "--key-file", "master.key");
  await plant.ends(plant.startMaster(words, { WAYFOLD_BROKER_PASSWORD: "secret" }), 2);
  assert.match(plant.log, /UnknownIssuer/);
  words.push("--ca-file", "ca.pem");
  await plant.ends(plant.startMaster(words, { WAYFOLD_BROKER_PASSWORD: "wrong" }), 2);
  assert.match(plant.log, /NotAuthorized/);

  const master = plant.startMaster(words, { WAYFOLD_BROKER_PASSWORD: "secret" });
  master.stdin.end('{"from": "dock1", "to": "dock2"}\r\n{"from": "roof", "to": "dock2"}\n{"from": "dock2", "to": "dock2"}\n');
  await plant.ends(master, 0);
  assert.match(plant.log, /refused: there is no station "roof"/);
  plant.judge(3);
});
