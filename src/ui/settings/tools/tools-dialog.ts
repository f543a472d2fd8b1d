import { create } from "zustand";

// Apart from the tool registry, so that the start page does not load the tools.

export const useToolsDialog = create(() => ({ open: false }));

export function openTools(): void {
  useToolsDialog.setState({ open: true });
}

export function closeTools(): void {
  useToolsDialog.setState({ open: false });
}
