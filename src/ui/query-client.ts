import { QueryClient } from "@tanstack/react-query";

// Everything fetched is on this computer or says for itself why it failed, so nothing waits to be
// online or is retried unseen.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});
