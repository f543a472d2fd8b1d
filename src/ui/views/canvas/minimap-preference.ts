import { create } from "zustand";
import { persist } from "zustand/middleware";

/** Whether the minimap also shows while the whole plan is in view. A preference of this browser. */
export const useMinimapPreference = create(persist(() => ({ always: false }), { name: "planvas.minimap" }));
