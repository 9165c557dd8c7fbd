//! An action server that the control loop polls: goals, cancelling, results and statuses, by ROS 2's action protocol.

use anyhow::Result;
use byteorder::LittleEndian;
use ros2_client::action::{ActionServer, ActionServerQosPolicies, GetResultResponse, SendGoalResponse};
use ros2_client::action_msgs::{
    CancelGoalRequest, CancelGoalResponse, CancelGoalResponseEnum, GoalId, GoalInfo, GoalStatus,
    GoalStatusArray, GoalStatusEnum,
};
use ros2_client::builtin_interfaces::Time;
use ros2_client::qos::History;
use ros2_client::{ActionTypeName, RmwRequestId, ServiceMapping};

use super::graph::{Graph, LATCHED, RELIABLE};
use super::nav2::Action;
use crate::{Ending, Navigation, Problem, Progress, Ticket};

/// The results of so many goals are kept for clients that ask late.
const KEPT: usize = 16;

/// A server of any action.
pub(super) trait Serve {
    /// Answers the requests that have come. Each new goal gets the ticket after `last_ticket`.
    fn poll(&mut self, navigation: &mut Navigation, last_ticket: &mut Ticket);

    /// These two do nothing for a ticket that is not this server's.
    fn feed_back(&self, ticket: Ticket, progress: &Progress);
    fn finish(&mut self, ticket: Ticket, ending: &Ending);
}

pub(super) struct Server<A: Action> {
    server: ActionServer<A, A::Result, A::Feedback>,
    /// The oldest first.
    goals: Vec<Goal<A>>,
}

struct Goal<A: Action> {
    ticket: Ticket,
    status: GoalStatus,
    result: Option<A::Result>,
    /// The requests for its result that have yet to be answered.
    waiting: Vec<RmwRequestId>,
}

impl<A: Action> Server<A> {
    pub fn start(graph: &mut Graph<'_>, mapping: ServiceMapping) -> Result<Box<dyn Serve>> {
        let qos = ActionServerQosPolicies {
            goal_service: RELIABLE,
            result_service: RELIABLE,
            cancel_service: RELIABLE,
            feedback_publisher: RELIABLE,
            status_publisher: LATCHED.history(History::KeepLast { depth: 1 }),
        };
        let (name, type_name) = (graph.name(A::NAMES[1])?, ActionTypeName::new("nav2_msgs", A::NAMES[0]));
        Ok(Box::new(Self {
            server: graph.node.create_action_server(mapping, &name, &type_name, qos)?,
            goals: Vec::new(),
        }))
    }

    fn find(&mut self, id: GoalId) -> Option<&mut Goal<A>> {
        self.goals.iter_mut().find(|goal| goal.status.goal_info.goal_id == id)
    }

    /// A request names one goal, or all that were accepted up to its stamp, or both. With neither it names all.
    fn cancel(&mut self, request: &CancelGoalRequest, navigation: &mut Navigation) -> CancelGoalResponse {
        // The request's one field is private, but is encoded as itself.
        let bytes = cdr_encoding::to_vec::<_, LittleEndian>(request).unwrap_or_default();
        let (id, stamp) = cdr_encoding::from_bytes::<GoalInfo, LittleEndian>(&bytes)
            .map_or((GoalId::ZERO, 0), |(info, _)| (info.goal_id, info.stamp.to_nanos()));
        let is_named = |info: &GoalInfo| {
            info.goal_id == id || if stamp == 0 { id == GoalId::ZERO } else { info.stamp.to_nanos() <= stamp }
        };
        let named =
            self.goals.iter().filter(|goal| goal.result.is_none() && is_named(&goal.status.goal_info));
        let goals_canceling = Vec::from_iter(
            named.inspect(|goal| navigation.cancel(goal.ticket)).map(|goal| goal.status.goal_info.clone()),
        );
        let return_code = match self.find(id) {
            _ if !goals_canceling.is_empty() || id == GoalId::ZERO => CancelGoalResponseEnum::None,
            Some(_) => CancelGoalResponseEnum::GoalTerminated,
            None => CancelGoalResponseEnum::UnknownGoal,
        };
        CancelGoalResponse { return_code, goals_canceling }
    }

    /// A client that has gone cannot be told, so errors in sending are dropped here and below.
    fn send_results(&mut self) {
        for goal in &mut self.goals {
            let Some(result) = &goal.result else { continue };
            for request in goal.waiting.drain(..) {
                let _ = self.server.send_result(
                    request,
                    GetResultResponse { status: goal.status.status, result: result.clone() },
                );
            }
        }
    }

    fn send_statuses(&self) {
        let _ = self.server.send_goal_statuses(GoalStatusArray {
            status_list: self.goals.iter().map(|goal| goal.status.clone()).collect(),
        });
    }
}

impl<A: Action> Serve for Server<A> {
    fn poll(&mut self, navigation: &mut Navigation, last_ticket: &mut Ticket) {
        while let Ok(Some((request, goal))) = self.server.receive_goal() {
            let (accepted, stamp) = (
                self.find(goal.goal_id).is_none(),
                Time::from_nanos((navigation.inputs.clock.now() * 1e9) as i64),
            );
            let _ = self.server.send_goal_response(request, SendGoalResponse { accepted, stamp });
            if accepted {
                *last_ticket += 1;
                let status = GoalStatus {
                    goal_info: GoalInfo { goal_id: goal.goal_id, stamp },
                    status: GoalStatusEnum::Executing,
                };
                self.goals.push(Goal { ticket: *last_ticket, status, result: None, waiting: Vec::new() });
                self.send_statuses();
                navigation.begin(*last_ticket, goal.goal.job());
            }
        }
        while let Ok(Some((request, cancel))) = self.server.receive_cancel_request() {
            let response = self.cancel(&cancel, navigation);
            let _ = self.server.send_cancel_response(request, response);
        }
        while let Ok(Some((request, asked))) = self.server.receive_result_request() {
            if let Some(goal) = self.find(asked.goal_id) {
                goal.waiting.push(request);
            } else {
                let result = A::result(&Ending::Failed(Problem::Other.because("there is no such goal")));
                let _ = self
                    .server
                    .send_result(request, GetResultResponse { status: GoalStatusEnum::Unknown, result });
            }
        }
        self.send_results();
    }

    fn feed_back(&self, ticket: Ticket, progress: &Progress) {
        for goal in self.goals.iter().filter(|goal| goal.ticket == ticket) {
            let _ = self.server.send_feedback(goal.status.goal_info.goal_id, A::feedback(progress));
        }
    }

    fn finish(&mut self, ticket: Ticket, ending: &Ending) {
        let Some(goal) = self.goals.iter_mut().find(|goal| goal.ticket == ticket) else { return };
        goal.result = Some(A::result(ending));
        goal.status.status = match ending {
            Ending::Arrived | Ending::Planned(..) => GoalStatusEnum::Succeeded,
            Ending::Cancelled => GoalStatusEnum::Canceled,
            Ending::Failed(_) => GoalStatusEnum::Aborted,
        };
        self.send_statuses();
        self.send_results();
        if let Some(oldest) =
            self.goals.iter().position(|goal| goal.result.is_some()).filter(|_| self.goals.len() > KEPT)
        {
            self.goals.remove(oldest);
        }
    }
}
