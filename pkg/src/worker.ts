import { parent } from "#host";
import { expose } from "comlink";
import { Core } from "./core.js";

expose(new Core(), parent());
