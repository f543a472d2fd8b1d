import { layOut } from "../layout/lay-out";
import type { Linked } from "../plan/graph";

self.onmessage = ({ data, ports: [port] }: MessageEvent<Linked[]>) => port?.postMessage(layOut(data));
