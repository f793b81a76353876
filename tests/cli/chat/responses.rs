//! Tests OpenAI's Responses protocol.

use serde_json::{Value, json};

use super::{
    fake::{Fake, Step, call, events, say, status},
    replies::reasoning_item,
};

const ASK: &str = "ask x --backend azure";

fn item_done(item: Value) -> Value {
    json!({"type": "response.output_item.done", "item": item})
}

fn completed(output: Value) -> Value {
    json!({"type": "response.completed", "response": {"output": output, "usage": {"input_tokens": 9, "output_tokens": 1}}})
}

fn function_call() -> Value {
    json!({"type": "function_call", "id": "fc_7_0", "call_id": "call_7", "name": "projects_list", "arguments": "{}"})
}

fn message(text: &str) -> Value {
    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
}

#[test]
fn a_replys_items_come_back_whole_to_the_same_model_and_rebuilt_to_another() {
    let with_text = Step::Reply {
        text: "Looking.".to_owned(),
        calls: vec![("projects_list".to_owned(), "{}".to_owned())],
        ending: super::fake::Ending::Complete,
    };
    let fake = Fake::with_script([with_text, say("None"), say("Other")]);
    let session = fake.json(ASK, 0)["session"].take();
    let body = fake.last().body;
    assert_eq!(body["prompt_cache_key"], session);
    assert_eq!(body["include"], json!(["reasoning.encrypted_content"]));
    assert_eq!(body["input"][0], json!({"role": "user", "content": [{"type": "input_text", "text": "x"}]}));
    assert_eq!(body["input"][1], reasoning_item("1"));
    assert_eq!(body["input"][2]["phase"], "final_answer");
    assert_eq!(body["input"][3]["id"], "fc_1_0");
    assert_eq!(body["input"][4]["call_id"], "call_1_0");

    fake.json(&format!("{ASK} --continue --tier strong"), 0);
    let input = &fake.last().body["input"];
    assert_eq!(input[1], json!({"role": "assistant", "content": "Looking."}));
    assert_eq!(
        input[2],
        json!({"type": "function_call", "call_id": "call_1_0", "name": "projects_list", "arguments": "{}"})
    );
}

#[test]
fn one_backends_session_resumes_on_each_protocol_in_turn() {
    let fake = Fake::with_script([]);
    for (turn, protocol) in
        ["openai", "responses", "anthropic", "gemini", "responses", "openai"].into_iter().enumerate()
    {
        fake.write(".chime/config.json", json!({"providers": {"openai": {"protocol": protocol}}}).to_string());
        fake.then([call(&[("projects_list", "{}")]), say("Nothing")]);
        let continue_flag = if turn > 0 { "--continue" } else { "" };
        fake.json(&format!("ask x --backend openai --model gemini-3.8-flash {continue_flag}"), 0);
        assert_eq!(fake.last().results().len(), turn + 1);
    }
}

#[test]
fn encrypted_reasoning_is_taken_from_the_last_event_and_left_out_if_it_never_comes() {
    let mut bare = reasoning_item("7");
    bare["encrypted_content"].take();
    let reply = |output: Value| events(&[item_done(bare.clone()), item_done(function_call()), completed(output)]);
    let fake = Fake::with_script([reply(json!([reasoning_item("7")])), say("a"), reply(json!([])), say("b")]);
    fake.json(ASK, 0);
    assert_eq!(fake.last().body["input"][1], reasoning_item("7"));
    fake.json(ASK, 0);
    assert!(!fake.last().conversation().contains("rs_7"));
    assert!(!fake.last().conversation().contains("fc_7"));
}

#[test]
fn rejected_reasoning_is_dropped_and_the_turn_goes_on() {
    let error = json!({"error": {"code": "invalid_encrypted_content", "message": "It could not be verified."}});
    let fake = Fake::with_script([call(&[("projects_list", "{}")]), status(400, error), say("Done")]);
    assert_eq!(fake.json(ASK, 0)["text"], "Done");
    assert!(!fake.last().conversation().contains("encrypted_content"));
}

#[test]
fn a_call_that_never_finishes_is_not_run_and_several_messages_are_kept_apart() {
    let added = json!({"type": "response.output_item.added", "item": function_call()});
    let fake = Fake::with_script([
        events(&[item_done(message("Calling")), added, completed(json!([function_call()]))]),
        events(&[
            json!({"type": "response.new"}),
            item_done(message("One.")),
            item_done(message("Two.")),
            completed(json!([])),
        ]),
    ]);
    let report = fake.json(ASK, 0);
    assert_eq!(report["toolCalls"], json!([]));
    assert_eq!(report["text"], "One.\n\nTwo.");
}

#[test]
fn only_the_servers_own_errors_are_retried() {
    let failed =
        |code: &str| json!({"type": "response.failed", "response": {"error": {"code": code, "message": code}}});
    let error = |code: &str| json!({"type": "error", "code": code, "message": code, "param": null});
    for event in [failed, error] {
        let fake =
            Fake::with_script([events(&[event("server_error")]), events(&[event("rate_limit_exceeded")]), say("a")]);
        fake.json(ASK, 0);
        for (code, exit_code, expected) in [
            ("invalid_prompt", 3, "provider-failed"),
            ("bio_policy", 3, "provider-failed"),
            ("context_length_exceeded", 3, "context-full"),
            ("insufficient_quota", 4, "no-credential"),
        ] {
            assert_eq!(fake.then([events(&[event(code)])]).error_code(ASK, exit_code), expected);
        }
    }
}

#[test]
fn a_refusal_and_a_content_filter_are_reported_as_refusals() {
    let refusal = json!({"type": "message", "content": [{"type": "refusal", "refusal": "Not that"}]});
    let filtered =
        json!({"type": "response.incomplete", "response": {"incomplete_details": {"reason": "content_filter"}}});
    let fake = Fake::with_script([events(&[item_done(refusal), completed(json!([]))]), events(&[filtered])]);
    assert!(fake.json(ASK, 3)["error"]["message"].to_string().contains("Not that"));
    assert_eq!(fake.error_code(ASK, 3), "model-refused");
}
