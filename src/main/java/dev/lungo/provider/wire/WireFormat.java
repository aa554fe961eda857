package dev.lungo.provider.wire;

import dev.lungo.provider.endpoint.Quirk;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The wire formats that lungo speaks. To add one, write a {@link WireModel}, list it here, and add
 * the {@link Quirk} that selects it.
 */
enum WireFormat {
  CHAT_COMPLETIONS(Quirk.CHAT_ONLY, ChatModel::new),
  MESSAGES(Quirk.MESSAGES, MessagesModel::new),
  RESPONSES(Quirk.RESPONSES, ResponsesModel::new);

  private final Quirk selectedBy;

  @SuppressWarnings("ImmutableEnumChecker") // A constructor reference has no state.
  private final BiFunction<EndpointSession, RequestDialect, WireModel> constructor;

  WireFormat(Quirk selectedBy, BiFunction<EndpointSession, RequestDialect, WireModel> constructor) {
    this.selectedBy = selectedBy;
    this.constructor = constructor;
  }

  /** The first format that one of the quirks selects. The default is Chat Completions. */
  static WireFormat of(Set<Quirk> quirks) {
    for (WireFormat format : values()) {
      if (quirks.contains(format.selectedBy)) {
        return format;
      }
    }
    return CHAT_COMPLETIONS;
  }

  WireModel model(EndpointSession session, RequestDialect dialect) {
    return constructor.apply(session, dialect);
  }
}
