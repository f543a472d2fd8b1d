import { Component, type ReactNode, useEffect, useState } from "react";
import { t, translate } from "../../base/i18n";
import { messageOf } from "../../base/text";
import { libraryConnection } from "../../browser/library-connection";
import { SERVER_UNREACHABLE } from "../../browser/local-server";
import { Button } from "../kit/Button";
import { ErrorScreen } from "../kit/ErrorScreen";

/** Without this, a screen whose code fails to load, as after the host is updated, would leave a blank page. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { cause?: string }> {
  override state: { cause?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { cause: messageOf(error) };
  }

  override render() {
    return this.state.cause === undefined ? this.props.children : <Failure cause={this.state.cause} />;
  }
}

function Failure({ cause }: { cause: string }) {
  const [isAway] = useState(libraryConnection.isLost);
  useEffect(() => {
    // A browser does not fetch a module again once that has failed.
    if (isAway) void libraryConnection.whenBack().then(() => location.reload());
  }, [isAway]);
  return (
    <ErrorScreen title={t("Planvas cannot show this screen")}>
      <p className="wrap-anywhere">{translate(isAway ? SERVER_UNREACHABLE : cause)}</p>
      <p>
        {isAway
          ? t("Your plans are kept. This page then reloads by itself.")
          : t("Your plans are kept. Reload the page to go on.")}
      </p>
      {!isAway && <Button onClick={() => location.reload()}>{t("Reload")}</Button>}
    </ErrorScreen>
  );
}
