// A broker on loopback, the example's five vehicles as vda-5050-lib simulates them, and the master control.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import vda from "vda-5050-lib";

const PROGRAM = process.env.WAYFOLD ?? "wayfold";

/** The vehicles' width with their margin. No two reference points may be nearer. */
const APART = 0.649;

/** @param {() => unknown} test @param {() => string} failure */
export async function until(test, failure) {
  for (const end = Date.now() + 60_000; !(await test()); await sleep(20)) assert.ok(Date.now() < end, failure());
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

export class Plant {
  folder = mkdtempSync(join(tmpdir(), "wayfold-fleet-"));
  /** The vehicles use the first, and tests may configure the second. */
  ports = [0, 0];
  /** @type {import("node:child_process").ChildProcess[]} */
  children = [];
  /** @type {import("node:child_process").ChildProcess | undefined} */
  broker;
  /** @type {Map<string, import("vda-5050-lib").AgvController>} */
  vehicles = new Map();
  /** The ids of the picks and drops that have been begun. @type {string[]} */
  actions = [];
  /** All that the masters have printed. */
  log = "";
  nearest = Infinity;

  /** @param {import("node:test").TestContext} test */
  static async open(test) {
    const plant = new Plant();
    test.after(() => plant.close());
    plant.ports = [await freePort(), await freePort()];
    plant.run(PROGRAM, "example", "fleet");
    return plant;
  }

  /** @param {string} program @param {string[]} words */
  run(program, ...words) {
    execFileSync(program, words, { cwd: this.folder, stdio: "pipe" });
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** @param {string} name @param {string} text */
  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** @param {string} second The settings of the second listener. */
  async startBroker(second = "") {
    const listeners = `listener ${this.ports[0]} 127.0.0.1\nallow_anonymous true\nlistener ${this.ports[1]} 127.0.0.1\n${second}`;
    this.write("broker.conf", `user ${userInfo().username}\nper_listener_settings true\nset_tcp_nodelay true\n${listeners}\n`);
    this.children.push((this.broker = spawn("mosquitto", ["-c", "broker.conf"], { cwd: this.folder, stdio: "ignore" })));
    const isOpen = () => new Promise((answer) => {
      const socket = connect(this.ports[0], "127.0.0.1", () => answer(socket.end())).on("error", () => answer(false));
    });
    await until(isOpen, () => "mosquitto did not start");
  }

  /** They run twelve times as fast as real ones. */
  async startVehicles() {
    const plant = this;
    class Watched extends vda.VirtualAgvAdapter {
      /** @param {import("vda-5050-lib").ActionContext} context */
      executeAction(context) {
        plant.actions.push(context.action.actionId);
        super.executeAction(context);
      }
    }
    class Vehicle extends vda.AgvController {
      onStateChanged() {
        const places = [...plant.vehicles.values()].flatMap((it) => it.currentState.agvPosition ?? []);
        const gaps = places.flatMap((a, i) => places.slice(0, i).map((b) => Math.hypot(a.x - b.x, a.y - b.y)));
        plant.nearest = Math.min(plant.nearest, ...gaps);
      }
    }
    for (const [, name, x] of this.read("fleet.toml").matchAll(/name = "(v\d)", start = \[(\d+)/g)) {
      const transport = { brokerUrl: `mqtt://127.0.0.1:${this.ports[0]}`, reconnectPeriod: 200 };
      const initialPosition = { mapId: "fleet", x: Number(x), y: 0.8, theta: Math.PI / 2, lastNodeId: "" };
      /** @type {import("vda-5050-lib").VirtualAgvAdapterOptions} */
      const options = { initialPosition, vehicleSpeed: 1.5, timeLapse: 12, tickRate: 50 };
      const [id, control] = [{ manufacturer: "acme", serialNumber: name }, { agvAdapterType: Watched, publishVisualizationInterval: 0 }];
      const vehicle = new Vehicle(id, { interfaceName: "uagv", vdaVersion: "2.0.0", transport }, control, options);
      this.vehicles.set(name, vehicle);
      await vehicle.start();
    }
  }

  /** @param {string[]} more @param {Record<string, string>} variables */
  startMaster(more, variables = {}) {
    const words = "fleet fleet.toml --manufacturer acme --action-parameter stationType=floor --action-parameter loadType=EPAL";
    const master = spawn(PROGRAM, [...words.split(" "), ...more], { cwd: this.folder, env: { ...process.env, ...variables } });
    for (const stream of [master.stdout, master.stderr]) stream.on("data", (text) => (this.log += text));
    this.children.push(master);
    return master;
  }

  /** @param {RegExp} pattern @param {number} count */
  async hears(pattern, count = 1) {
    await until(() => this.log.split(pattern).length > count, () => `no ${pattern} in:\n${this.log}`);
  }

  /** @param {import("node:child_process").ChildProcess} master @param {number} status */
  async ends(master, status) {
    await until(() => master.exitCode !== null && master.stderr?.closed, () => this.log);
    assert.equal(master.exitCode, status, this.log);
  }

  /** Each load was picked up and dropped once, no order was refused, and the vehicles kept apart. @param {number} tasks */
  judge(tasks) {
    assert.deepEqual([this.actions.length, new Set(this.actions).size], [2 * tasks, 2 * tasks], this.log);
    assert.doesNotMatch(this.log, / reports /);
    assert.ok(this.nearest > APART, `two were ${this.nearest} m apart`);
  }

  async close() {
    await Promise.race([Promise.all([...this.vehicles.values()].map((it) => it.stop())), sleep(3000)]);
    for (const child of this.children) child.kill("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }
}
