/** Messages to every listener of this origin, in this tab and in others. */
export function broadcast<Message>(name: string) {
  const sender = new BroadcastChannel(name);
  return {
    post: (message: Message) => sender.postMessage(message),
    listen(listener: (message: Message) => void): () => void {
      const receiver = new BroadcastChannel(name);
      receiver.onmessage = ({ data }) => listener(data);
      return () => receiver.close();
    },
  };
}
