package dev.lungo.model;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import java.util.List;
import java.util.OptionalInt;

/** Wraps every request to a model, to retry it, price it or change it. */
@FunctionalInterface
public interface ModelDecorator {
  /** Gets a reply, usually by asking {@code next}: the remaining decorators and the model. */
  Message.Assistant reply(Request request, Turn turn, Model next)
      throws ModelException, InterruptedException;

  /** The model with these decorators around it, the first outermost. */
  static Model stack(List<ModelDecorator> decorators, Model model) {
    if (decorators.isEmpty()) {
      return model;
    }
    Model next = stack(decorators.subList(1, decorators.size()), model);
    return new Model() {
      @Override
      public Message.Assistant reply(Request request, Turn turn)
          throws ModelException, InterruptedException {
        return decorators.get(0).reply(request, turn, next);
      }

      @Override
      public String name() {
        return model.name();
      }

      @Override
      public OptionalInt contextWindow() {
        return model.contextWindow();
      }
    };
  }
}
