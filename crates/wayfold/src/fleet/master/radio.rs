//! What is known of one vehicle from its messages.

use wayfold_fleet::shift::PATIENCE;
use wayfold_fleet::traffic::{Coordinator, Work};
use wayfold_formats::{OrderHeader, SceneVehicle, VehicleState, WriteError};

use super::ledger::Ledger;
use super::order::{Addressee, Context, Order, RESEND_AFTER};
use super::settings::Settings;

/// A vehicle must report every 30 s. After this long it is taken to be gone.
const SILENCE: f64 = 65.0;

/// A vehicle that has stood for this long with a base to drive is held up.
const HELD_AFTER: f64 = 3.0;

const CHECKED: &str = "the header was checked at the start";

/// Whether a vehicle's state is known to be later than all that was sent to it.
enum Doubt {
    None,
    /// It has yet to be asked.
    Unasked,
    /// The ids of the requests begin with this. The last was sent at this time.
    Asked(String, f64),
}

pub(super) struct Radio {
    pub name: String,
    /// Without its last level.
    pub topic: String,
    pub state: Option<VehicleState>,
    pub order: Order,
    header: OrderHeader,
    /// How many messages have gone to its topics for orders and for instant actions.
    sent: [u32; 2],
    doubt: Doubt,
    is_online: bool,
    heard_at: f64,
    cancelled_at: f64,
    /// Since when it has stood with a base to drive.
    standing_since: Option<f64>,
    /// What is wrong with its messages.
    flaw: Option<String>,
}

impl Radio {
    pub fn new(vehicle: &SceneVehicle, settings: &Settings) -> Result<Self, WriteError> {
        let header = OrderHeader {
            version: settings.protocol.order_version(),
            header_id: 0,
            timestamp: std::time::UNIX_EPOCH,
            manufacturer: vehicle.manufacturer.clone().unwrap_or_else(|| settings.manufacturer.clone()),
            serial_number: vehicle.name.clone(),
            order_id: "none".to_owned(),
            order_update_id: 0,
            map_id: settings.map_id.clone(),
            node_tolerance: OrderHeader::NODE_TOLERANCE,
        };
        header.check()?;
        let topic = format!("{}/{}/{}", settings.topic_prefix, header.manufacturer, vehicle.name);
        let (state, order, sent, standing_since, flaw) = Default::default();
        Ok(Self {
            name: vehicle.name.clone(),
            topic,
            state,
            order,
            header,
            sent,
            doubt: Doubt::Unasked,
            is_online: true,
            heard_at: 0.0,
            cancelled_at: f64::MIN,
            standing_since,
            flaw,
        })
    }

    /// Messages may have been missed.
    pub fn doubt(&mut self, time: f64) {
        (self.doubt, self.heard_at, self.standing_since) = (Doubt::Unasked, time, None);
    }

    /// What it was given is no longer known.
    pub fn forget(&mut self, time: f64) {
        self.doubt(time);
        self.order = Order::default();
    }

    /// Goes on from the order that it reports.
    pub fn adopt(&mut self) {
        self.order = self.state.as_ref().map(Order::adopted).unwrap_or_default();
    }

    pub fn set_online(&mut self, is_online: bool, time: f64) {
        if is_online && !self.is_online {
            self.doubt(time);
        }
        self.is_online = is_online;
    }

    /// Takes a `state`, and returns what is worth telling.
    pub fn hear(&mut self, payload: &[u8], time: f64) -> Vec<String> {
        let state = match VehicleState::parse(payload) {
            Ok(state) => state,
            Err(cause) => {
                let flaw = format!("sends a state that cannot be read: {cause}");
                return Vec::from_iter(self.flaw.replace(flaw.clone()).is_none().then_some(flaw));
            }
        };
        // The answer names the request, among the actions or in an error.
        if matches!(&self.doubt, Doubt::Asked(id, _) if String::from_utf8_lossy(payload).contains(id)) {
            self.doubt = Doubt::None;
        }
        let old = self.state.as_ref().map_or(&[][..], |it| &it.errors);
        let notices =
            state.errors.iter().filter(|it| !old.contains(it)).map(|it| format!("reports {it}")).collect();
        let has_progressed = self.state.as_ref().is_none_or(|it| {
            (&it.order_id, it.last_node_sequence_id) != (&state.order_id, state.last_node_sequence_id)
        });
        let stands = !state.driving && state.node_states.iter().any(|it| it.released);
        self.standing_since = stands.then(|| self.standing_since.filter(|_| !has_progressed).unwrap_or(time));
        (self.state, self.heard_at, self.flaw) = (Some(state), time, None);
        notices
    }

    pub fn is_gone(&self, time: f64) -> bool {
        !self.is_online || time - self.heard_at > SILENCE
    }

    pub fn is_held(&self, time: f64) -> bool {
        self.standing_since.is_some_and(|since| time - since > HELD_AFTER)
    }

    /// Why it is out of service, if it is.
    pub fn fault(&self, time: f64) -> Option<String> {
        let state = self.state.as_ref();
        let is_late = |since: Option<f64>| since.is_some_and(|since| time - since > PATIENCE);
        let faults = [
            (self.is_gone(time), "is offline"),
            (state.is_some_and(|it| it.position().is_none()), "does not know where it is"),
            (is_late(self.standing_since), "does not move"),
            (is_late(self.order.unanswered_since()), "does not take its order"),
            (
                state.is_some_and(|it| self.order.has_failed(it)),
                "has failed to pick up or drop, which a restart tries again",
            ),
        ];
        let own = faults.into_iter().find(|it| it.0).map(|it| it.1.to_owned());
        self.flaw.clone().or(state.and_then(VehicleState::fault)).or(own)
    }

    pub fn unanswered(&self) -> Option<String> {
        (!matches!(self.doubt, Doubt::None))
            .then(|| format!("has not answered a stateRequest on {}/instantActions", self.topic))
    }

    /// Why it cannot yet be counted on to stay where it is.
    pub fn unsettled(&self, time: f64, map_id: &str) -> Option<String> {
        let unsettled = |state: &VehicleState| match state.position() {
            None => Some("does not know where it is".to_owned()),
            Some((_, map)) if map != map_id => Some(format!("is on the map {map:?}, and not {map_id:?}")),
            _ if state.driving || state.node_states.iter().any(|it| it.released) => {
                Some("has not come to the end of its base".to_owned())
            }
            _ => {
                let mut own = state.action_states.iter().filter(|it| Ledger::is_action_id(&it.action_id));
                own.any(|it| it.outcome().is_none()).then(|| "has not finished its pick or drop".to_owned())
            }
        };
        self.flaw
            .clone()
            .or(self.unanswered())
            .or(self.is_gone(time).then(|| "is offline".to_owned()))
            .or(self.state.as_ref().and_then(unsettled))
    }

    fn next_header(&mut self, topic: usize, context: &Context<'_>) -> OrderHeader {
        self.sent[topic] = self.sent[topic].wrapping_add(1);
        OrderHeader {
            header_id: self.sent[topic].wrapping_sub(1),
            timestamp: context.now(),
            ..self.header.clone()
        }
    }

    pub fn request_state(&mut self, context: &Context<'_>) -> Option<(String, String)> {
        let id = match &self.doubt {
            Doubt::Unasked => format!("{}-state{}-", context.run, self.sent[1]),
            Doubt::Asked(id, at) if context.time - at >= RESEND_AFTER => id.clone(),
            _ => return None,
        };
        let header =
            OrderHeader { order_id: format!("{id}{}", self.sent[1]), ..self.next_header(1, context) };
        self.doubt = Doubt::Asked(id, context.time);
        Some((
            format!("{}/instantActions", self.topic),
            context.settings.protocol.instant_action(&header, "stateRequest").expect(CHECKED),
        ))
    }

    /// One that cannot finish its base might go on at any time, until its order is taken from it.
    pub fn cancel_if_faulty(&mut self, context: &Context<'_>) -> Option<(String, String)> {
        let has_base = self.state.as_ref().is_some_and(|it| it.node_states.iter().any(|it| it.released));
        let is_due =
            has_base && matches!(self.doubt, Doubt::None) && context.time - self.cancelled_at >= RESEND_AFTER;
        self.fault(context.time).filter(|_| is_due)?;
        let header = OrderHeader {
            order_id: format!("{}-cancel{}", context.run, self.sent[1]),
            ..self.next_header(1, context)
        };
        self.cancelled_at = context.time;
        let message = context.settings.protocol.instant_action(&header, "cancelOrder").expect(CHECKED);
        Some((format!("{}/instantActions", self.topic), message))
    }

    pub fn send_order(
        &mut self,
        context: &Context<'_>,
        coordinator: &Coordinator,
        vehicle: usize,
        action_id: &dyn Fn(Work) -> String,
    ) -> Option<(String, String)> {
        let state = self.state.as_ref().filter(|_| matches!(self.doubt, Doubt::None))?;
        let new_order_id = &|| format!("{}-{}-{}", context.run, self.name, self.sent[0]);
        let addressee = Addressee { coordinator, vehicle, state, new_order_id, action_id };
        let update = self.order.next(context, &addressee)?.clone();
        let header = OrderHeader {
            order_id: update.order_id,
            order_update_id: update.number,
            ..self.next_header(0, context)
        };
        let order = context.settings.protocol.order(
            &header,
            coordinator.robot(vehicle),
            update.first_sequence,
            &update.nodes,
        );
        // An order that was adopted may have an id that we would refuse to write.
        order.ok().map(|order| (format!("{}/order", self.topic), order))
    }
}
